// A constant must fit the type that it is given.
package p

var _ byte = 255
var _ byte = 256 // ERROR NumericOverflow "as byte value in variable declaration (overflows)"
var _ uint = -1 // ERROR NumericOverflow "as uint value in variable declaration (overflows)"
var _ int = 1.0
var _ int = 1.5 // ERROR TruncatedFloat "as int value in variable declaration (truncated)"
var _ int = 1 + 0i
var _ int = 1i // ERROR TruncatedFloat "as int value in variable declaration (truncated)"
var _ float32 = 1e39 // ERROR NumericOverflow "as float32 value in variable declaration (overflows)"
var _ float32 = 1e-999
var _ float64 = 1i // ERROR NumericOverflow "as float64 value in variable declaration (overflows)"
var _ complex64 = 1e39i // ERROR NumericOverflow "as complex64 value in variable declaration (overflows)"
var _ string = 'a' // ERROR IncompatibleAssign "as string value in variable declaration"
var _ bool = 0 // ERROR IncompatibleAssign "as bool value in variable declaration"
var _ = 1 << 63 // ERROR NumericOverflow "as int value in variable declaration (overflows)"
var _ any = 1 << 63 // ERROR NumericOverflow "as int value in variable declaration (overflows)"
var _ error = 1 // ERROR InvalidIfaceAssign "int does not implement error (missing method Error)"
var _ rune = "a" // ERROR IncompatibleAssign "as rune value in variable declaration"

func f(b byte, i int) {
	_ = b + 300 // ERROR NumericOverflow "300 (untyped int constant) overflows byte"
	_ = i * 0.5 // ERROR TruncatedFloat "0.5 (untyped float constant) truncated to int"
	_ = b == -1 // ERROR NumericOverflow "-1 (untyped int constant) overflows byte"
	_ = i == "a" // ERROR MismatchedTypes "invalid operation: i == "a" (mismatched types int and untyped string)"
	_ = i == nil // ERROR MismatchedTypes "invalid operation: i == nil (mismatched types int and untyped nil)"
}

func g[P int8 | int64]() {
	var _ P = 127
	var _ P = 128 // ERROR IncompatibleAssign "as P value in variable declaration"
}
