// Only some types can be compared, and fewer ordered.
package p

type withSlice struct{ s []int }
type flag bool

func f(s []int, m map[int]int, fn func(), w withSlice, a [1][]int, e error, x any, p *int, c complex128, b bool) {
	_ = s == nil
	_ = s == s // ERROR UndefinedOp "invalid operation: s == s (slice can only be compared to nil)"
	_ = m == m // ERROR UndefinedOp "invalid operation: m == m (map can only be compared to nil)"
	_ = fn == f // ERROR MismatchedTypes "fn == f (mismatched types func() and func(s []int, m map[int]int, fn func(), w withSlice, a [1][]int, e error, x any, p *int, c complex128, b bool))"
	_ = fn != fn // ERROR UndefinedOp "invalid operation: fn != fn (func can only be compared to nil)"
	_ = w == w // ERROR UndefinedOp "invalid operation: w == w (struct containing []int cannot be compared)"
	_ = a == a // ERROR UndefinedOp "invalid operation: a == a ([1][]int cannot be compared)"
	_ = x == e
	_ = x == s // ERROR UndefinedOp "invalid operation: x == s (slice can only be compared to nil)"
	_ = x == 1
	_ = e == 1 // ERROR MismatchedTypes "invalid operation: e == 1 (mismatched types error and untyped int)"
	_ = e == p // ERROR MismatchedTypes "invalid operation: e == p (mismatched types error and *int)"
	_ = p < p // ERROR UndefinedOp "invalid operation: p < p (operator < not defined on pointer)"
	_ = c < c // ERROR UndefinedOp "invalid operation: c < c (operator < not defined on complex128)"
	_ = b < b // ERROR UndefinedOp "invalid operation: b < b (operator < not defined on bool)"
	_ = x < x // ERROR UndefinedOp "invalid operation: x < x (operator < not defined on interface)"
	_ = nil == nil // ERROR UndefinedOp "invalid operation: nil == nil (operator == not defined on untyped nil)"
	_ = w == nil // ERROR MismatchedTypes "w == nil (mismatched types withSlice and untyped nil)"
	var _ flag = p == nil
}

func g[A any, C comparable, O int | string, S []int](a A, c C, o O, s S) {
	_ = a == a // ERROR UndefinedOp "invalid operation: a == a (incomparable types in type set)"
	_ = c == c
	_ = c < c // ERROR UndefinedOp "invalid operation: c < c (type parameter C cannot use operator <)"
	_ = o < o
	_ = c == nil // ERROR MismatchedTypes "invalid operation: c == nil (mismatched types C and untyped nil)"
	_ = s == nil
	_ = c == o // ERROR MismatchedTypes "invalid operation: c == o (mismatched types C and O)"
}
