// An array has a constant length, and a map has comparable keys.
package p

var n = 1

const half = 0.5

type _ [2.0]int
type _ [n]int          // ERROR InvalidArrayLen "invalid array length n"
type _ [n + 1]int      // ERROR InvalidArrayLen "array length n + 1 (value of type int) must be constant"
type _ [missing]int    // ERROR InvalidArrayLen "undefined array length missing or missing type constraint"
type _ [-1]int         // ERROR InvalidArrayLen "invalid array length -1 (untyped int constant)"
type _ [half]int       // ERROR InvalidArrayLen "array length half (untyped float constant 0.5) must be integer"
type _ [float64(2)]int // ERROR InvalidArrayLen "array length float64(2) (constant 2 of type float64) must be integer"
type _ ["a"]int        // ERROR InvalidArrayLen "array length "a" (untyped string constant) must be integer"
type _ [1 << 64]int    // ERROR InvalidArrayLen "invalid array length 1 << 64 (untyped int constant 18446744073709551616)"

var _ [...]int       // ERROR BadDotDotDotSyntax "invalid use of [...] array (outside a composite literal)"
var _ = [][...]int{} // ERROR BadDotDotDotSyntax "invalid use of [...] array (outside a composite literal)"

type _ map[[]int]int              // ERROR IncomparableMapKey "invalid map key type []int"
type _ map[struct{ f func() }]int // ERROR IncomparableMapKey "invalid map key type struct{f func()}"
type _ map[any]int
type _[K any] map[K]int // ERROR IncomparableMapKey "invalid map key type K (missing comparable constraint)"
type _[K comparable] map[K]int

var _ = new(1 + 2).x // ERROR MissingFieldOrMethod "new(1 + 2).x undefined (type *int has no field or method x)"
