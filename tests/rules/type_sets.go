// An operation must suit every type in a type parameter's set.
package p

func sequence[T ~[]int | ~[2]int](s T) {
	_ = len(s)
	_ = s[0]
	_ = s[2]
	for range s { // ERROR InvalidRangeExpr "[]int and [2]int have different underlying types"
	}
}

type A struct{ X int }
type B struct{ X int }

func (A) M() {}
func (B) M() {}

func fields[T A | B](v T) {
	_ = v.X // ERROR MissingFieldOrMethod "v.X undefined (type T has no field or method X)"
	v.M() // ERROR MissingFieldOrMethod "v.M undefined (type T has no field or method M)"
}

func methods[T interface {
	A | B
	M()
}](v T) { v.M() }
func intersection[T interface {
	int | string
	int | bool
}](v T) { _ = v * 2 }

func empty[T interface {
	int
	string
}](v T) {
	_ = v + v // ERROR UndefinedOp "operator + not defined on v (variable of type T constrained by interface{int; string} with empty type set)"
	_ = v == v // ERROR UndefinedOp "invalid operation: v == v (empty type set)"
}
