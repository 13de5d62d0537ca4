// Constant expressions are exact, within limits.
package p

const big = 1 << 200

var _ [big >> 199]int = [2]int{}
var _ [7 / 2]int = [3]int{}
var _ [7 / 2.0 * 2]int = [7]int{}
var _ ['a' / 32]int = [3]int{}
var _ [real(2i * -1i)]int = [2]int{}
var _ [^uint8(254)]int = [1]int{}

const _ = 1 / 0 // ERROR DivByZero "invalid operation: division by zero"
const _ = 1.5 / 0.0 // ERROR DivByZero "invalid operation: division by zero"
const _ = 1 % 0 // ERROR DivByZero "invalid operation: division by zero"
const _ = 1i / 0 // ERROR DivByZero "invalid operation: division by zero"
const _ = 1.5 % 2 // ERROR UndefinedOp "operator % not defined on 1.5 (untyped float constant)"
const _ = 1 << 511 * 2 // ERROR InvalidConstVal "constant multiplication overflow"
const _ = 1<<511 + 1<<511 // ERROR InvalidConstVal "constant addition overflow"
const _ = 1 << 512 // ERROR InvalidConstVal "constant shift overflow"
const _ = uint8(200) + 100 // ERROR NumericOverflow "uint8(200) + 100 (constant 300 of type uint8) overflows uint8"
const _ = -uint(1) // ERROR NumericOverflow "-uint(1) (constant -1 of type uint) overflows uint"
const _ = int8(-128) / -1 // ERROR NumericOverflow "int8(-128) / -1 (constant 128 of type int8) overflows int8"
const _ = float32(1e38) * 10 // ERROR NumericOverflow "float32(1e38) * 10 (constant 1e+39 of type float32) overflows float32"
const _ = "a" + 1 // ERROR MismatchedTypes ""a" + 1 (mismatched types untyped string and untyped int)"
const _ = "a" - "b" // ERROR UndefinedOp "operator - not defined on "a" (untyped string constant)"
const _ = !1 // ERROR UndefinedOp "invalid operation: operator ! not defined on 1 (untyped int constant)"
const _ = 1e600000000 * 1e600000000 // ERROR InvalidConstVal "constant result is not representable"
const _ = 1e999999999999 // ERROR InvalidConstVal "malformed constant: 1e999999999999"

func f(i int, x float64) {
	_ = i / 0 // ERROR DivByZero "invalid operation: division by zero"
	_ = x / 0
	i %= 0 // ERROR DivByZero "invalid operation: division by zero"
}
