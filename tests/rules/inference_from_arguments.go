// Type arguments follow from the types of the arguments.
package p

type Number interface{ ~int | ~float64 }
type Point []int

func Scale[S ~[]E, E Number](s S, factor E) S { return s }
func same[T any](a, b T) T                    { return a }
func first[T any](s []T) T                    { return s[0] }
func list[T any](...T) []T                    { return nil }
func result[T any]() (t T)                    { return }
func receive[T any](<-chan T)                 {}
func apply[A, B any](a A, f func(A) B) B      { return f(a) }

func f(i int, x float64, p Point, c chan int) {
	scaled := Scale(p, 2)
	var _ *Point = &scaled
	var _ float64 = same(1, 2.5)
	var _ rune = same(1, 'a')
	var _ float64 = same(x, 1)
	named := same([]int{}, p)
	var _ *Point = &named
	var _ int = first(p)
	receive(c)
	var _ int = apply(p, first) // ERROR CannotInferTypeArgs "in call to apply, type func[T any](s []T) T of first does not match inferred type func(Point) B for func(A) B"
	same(i, x) // ERROR CannotInferTypeArgs "in call to same, type float64 of x does not match inferred type int for T"
	same(1, "a") // ERROR CannotInferTypeArgs "in call to same, mismatched types untyped int and untyped string (cannot infer T)"
	same(i, 1.5) // ERROR TruncatedFloat "as int value in argument to same (truncated)"
	same(nil, nil) // ERROR CannotInferTypeArgs "in call to same, cannot infer T"
	first(i) // ERROR CannotInferTypeArgs "in call to first, type int of i does not match []T (cannot infer T)"
	first(nil) // ERROR CannotInferTypeArgs "in call to first, cannot infer T"
	list() // ERROR CannotInferTypeArgs "in call to list, cannot infer T"
	result() // ERROR CannotInferTypeArgs "in call to result, cannot infer T"
	apply(i, func(string) int { return 0 }) // ERROR CannotInferTypeArgs "in call to apply, type func(string) int of func(string) int {…} does not match inferred type func(int) B for func(A) B"
	apply(nil, func(int) {}) // ERROR CannotInferTypeArgs "in call to apply, type func(int) of func(int) {} does not match inferred type func(int) B for func(A) B"
	Scale([]string{}, "") // ERROR InvalidTypeArg "string does not satisfy Number (string missing in ~int | ~float64)"
	Scale(i, 1) // ERROR CannotInferTypeArgs "in call to Scale, S (type int) does not satisfy ~[]E"
}

func pair[A Number, B any](A, B) {}
func both[A, B any](func(A, B), B) {}

func partial() {
	both( // ERROR InvalidTypeArg "string does not satisfy Number"
		pair[string],
		0)
}
