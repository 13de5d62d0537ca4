// A conversion needs related types.
package p

import "unsafe"

type tagged struct {
	a int "tag"
}

func f(i int, x float64, s string, b []byte, p *int, c complex128, e any) {
	_, _, _, _ = float64(i), []rune(s), string(b), string(rune(i))
	_, _ = [2]byte(b), (*[2]byte)(b)
	_ = (*tagged)(&struct{ a int }{})
	_ = uintptr(unsafe.Pointer(p))
	_ = int(s) // ERROR InvalidConversion "cannot convert s (variable of type string) to type int"
	_ = string(x) // ERROR InvalidConversion "cannot convert x (variable of type float64) to type string"
	_ = float64(c) // ERROR InvalidConversion "cannot convert c (variable of type complex128) to type float64"
	_ = uintptr(p) // ERROR InvalidConversion "cannot convert p (variable of type *int) to type uintptr"
	_ = [2]int(b) // ERROR InvalidConversion "cannot convert b (variable of type []byte) to type [2]int"
	_ = int(e) // ERROR InvalidConversion "need type assertion"
	_ = error(i) // ERROR InvalidConversion "int does not implement error (missing method Error)"
	_ = int(1.5) // ERROR InvalidConversion "cannot convert 1.5 (untyped float constant) to type int"
	_ = byte(256) // ERROR InvalidConversion "constant 256 overflows byte"
	_ = float32(1e39) // ERROR InvalidConversion "cannot convert 1e39 (untyped float constant 1e+39) to type float32"
	_ = string(1.0) // ERROR InvalidConversion "cannot convert 1.0 (untyped float constant 1) to type string"
	_ = []int("a") // ERROR InvalidConversion "cannot convert "a" (untyped string constant) to type []int"
	_ = int(nil) // ERROR InvalidConversion "cannot convert nil to type int"
	_ = int() // ERROR WrongArgCount "missing argument in conversion to int"
	_ = int(1, 2) // ERROR WrongArgCount "too many arguments in conversion to int"
	_ = []byte(b...) // ERROR BadDotDotDotSyntax "invalid use of ... in conversion to []byte"
	_ = comparable(i) // ERROR MisplacedConstraintIface "cannot use interface comparable in conversion (contains specific type constraints or is comparable)"
	_ = bool(0) // ERROR InvalidConversion "cannot convert 0 (untyped int constant) to type bool"
}

func g[N int8 | float64, S string | []byte, A any](n N, s S, a A) {
	_, _, _ = int(n), string(s), S("a")
	_ = N(300) // ERROR InvalidConversion "constant 300 overflows int8 (in N)"
	_ = N("a") // ERROR InvalidConversion "cannot convert "a" (untyped string constant) to type int8 (in N)"
	_ = A(1) // ERROR InvalidConversion "A does not contain specific types"
	_ = N(s) // ERROR InvalidConversion "cannot convert string (in S) to type int8 (in N)"
	_ = int(s) // ERROR InvalidConversion "cannot convert string (in S) to type int"
	_ = S(n) // ERROR InvalidConversion "cannot convert int8 (in N) to type []byte (in S)"
	_ = int(a) // ERROR InvalidConversion "cannot convert a (variable of type A constrained by any) to type int"
}
