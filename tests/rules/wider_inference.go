// with lang=1.27

// From Go 1.27, literals, sends and conversions complete a generic function.
package p

func id[T any](t T) T { return t }

type F func(int) int

var _ = []F{id}
var _ = map[int]F{0: id}
var _ = struct{ f F }{f: id}
var _ = F(id)
var _ = []func(int) string{id} // ERROR CannotInferTypeArgs "inferred type func(t int) int for func(t T) T does not match type func(int) string of array or slice literal"
var _ = []any{id} // ERROR WrongTypeArgCount "cannot use generic function id without instantiation"

type G func(int) string

var _ = map[int]G{0: id} // ERROR CannotInferTypeArgs "inferred type func(t int) int for func(t T) T does not match type func(int) string of map literal"
var _ = struct{ g G }{g: id} // ERROR CannotInferTypeArgs "inferred type func(t int) int for func(t T) T does not match type func(int) string of struct literal"
var _ = struct{ g G }{id} // ERROR CannotInferTypeArgs "inferred type func(t int) int for func(t T) T does not match type func(int) string of struct literal"
var _ = G(id) // ERROR CannotInferTypeArgs "inferred type func(t int) int for func(t T) T does not match type func(int) string of conversion"

func g(c chan G) { c <- id } // ERROR CannotInferTypeArgs "inferred type func(t int) int for func(t T) T does not match type func(int) string of send"

func f(c chan F) {
	c <- id
	for range func(func(...int) bool) {} { // ERROR InvalidRangeExpr "yield func of type func(...int) bool cannot be variadic"
	}
}
