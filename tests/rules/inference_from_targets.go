// A generic function takes its type arguments from what it is assigned to.
package p

func lessThan[T int | string](a, b T) bool { return a < b }
func convert[A, B any](A) (b B)            { return }

var less func(int, int) bool = lessThan
var _ func(int) string = convert[int]
var _ func(int, string) bool = lessThan // ERROR CannotInferTypeArgs "inferred type func(a int, b int) bool for func(a T, b T) bool does not match type func(int, string) bool of _"
var _ func(bool, bool) bool = lessThan // ERROR InvalidTypeArg "bool does not satisfy int | string (bool missing in int | string)"
var _ func() = lessThan // ERROR CannotInferTypeArgs "type func() of _ does not match func(a T, b T) bool (cannot infer T)"

func sorter() func(string, string) bool { return lessThan }
func sort(func(int, int) bool)          {}

func f(c chan func(int, int) bool) {
	less = lessThan
	sort(lessThan)
	_ = lessThan // ERROR WrongTypeArgCount "cannot use generic function lessThan without instantiation"
	_ = []func(int, int) bool{lessThan} // ERROR WrongTypeArgCount "cannot use generic function lessThan without instantiation"
	c <- lessThan // ERROR WrongTypeArgCount "cannot use generic function lessThan without instantiation"
}
