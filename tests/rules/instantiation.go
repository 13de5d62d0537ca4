// Generic types and functions need the right number of type arguments.
package p

type Pair[K comparable, V any] struct{}
type Set[K comparable] = map[K]bool

func two[A, B any]() {}

var _ Pair[int, string]
var _ map[int]bool = Set[int]{}
var _ Pair                // ERROR WrongTypeArgCount "cannot use generic type Pair[K comparable, V any] without instantiation"
var _ Pair[int]           // ERROR WrongTypeArgCount "not enough type arguments for type Pair: have 1, want 2"
var _ Pair[int, int, int] // ERROR WrongTypeArgCount "too many type arguments for type Pair: have 3, want 2"
var _ Pair[two, int]      // ERROR NotAType "two (function) is not a type"
var _ Set                 // ERROR WrongTypeArgCount "cannot use generic type Set[K comparable] without instantiation"
var _ Set[int, int]       // ERROR WrongTypeArgCount "too many type arguments for type Set: have 2, want 1"
var _ Set[[]int]          // ERROR InvalidTypeArg "[]int does not satisfy comparable"
var _ int[int]            // ERROR NotAGenericType "invalid operation: int[int] (int is not a generic type)"
var _ = Pair{}            // ERROR WrongTypeArgCount "cannot use generic type Pair[K comparable, V any] without instantiation"
var _ = new(Pair)         // ERROR WrongTypeArgCount "cannot use generic type Pair without instantiation"
var _ func() = two[int, int]
var _ = two                                // ERROR WrongTypeArgCount "cannot use generic function two without instantiation"
var _ = two[int]                           // ERROR CannotInferTypeArgs "cannot infer B"
var _ = two[int, int, int]                 // ERROR WrongTypeArgCount "got 3 type arguments but want 2"
var _ any = two                            // ERROR WrongTypeArgCount "cannot use generic function two without instantiation"
var _ Pair[int, int] = Pair[int, string]{} // ERROR IncompatibleAssign "as Pair[int, int] value in variable declaration"

func f() {
	two[int, int, int]() // ERROR WrongTypeArgCount "got 3 type arguments but want 2"
	two                  // ERROR WrongTypeArgCount "cannot use generic function two without instantiation"
	f(Pair)              // ERROR NotAnExpr "Pair (type) is not an expression" // ERROR WrongArgCount "too many arguments in call to f"
	_ = two == nil       // ERROR WrongTypeArgCount "cannot use generic function two without instantiation"
}
