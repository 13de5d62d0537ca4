// In a shift, an untyped constant takes the type of the whole.
package p

var s uint
var signed int
var f float64
var _ = 1 << s
var _ int = 1.0 << s
var _ = 1.0 << s // ERROR InvalidShiftOperand "invalid operation: shifted operand 1.0 (type float64) must be integer"
var _ float64 = 1 << s // ERROR InvalidShiftOperand "invalid operation: shifted operand 1 (type float64) must be integer"
var _ = 1<<s + 1.0 // ERROR InvalidShiftOperand "invalid operation: shifted operand 1 (type float64) must be integer"
var _ = 1<<s == 1.0 // ERROR InvalidShiftOperand "invalid operation: shifted operand 1 (type float64) must be integer"
var _ = 1.0<<s != 0 // ERROR InvalidShiftOperand "invalid operation: shifted operand 1.0 (type float64) must be integer"
var _ = float64(1 << s) // ERROR InvalidShiftOperand "invalid operation: shifted operand 1 (type float64) must be integer"
var _ = uint8(256 << s) // ERROR NumericOverflow "256 (untyped int constant) overflows uint8"
var _ any = 1.0 << s // ERROR InvalidShiftOperand "invalid operation: shifted operand 1.0 (type float64) must be integer"
var _ = make([]int, 1.0<<s)
var _ = []int{}[1.0<<s]
var _ = 1.5 << s // ERROR InvalidShiftOperand "shifted operand 1.5 (untyped float constant) must be integer"
var _ = f << 1 // ERROR InvalidShiftOperand "shifted operand f (variable of type float64) must be integer"
var _ = 1 << f // ERROR InvalidShiftCount "shift count f (variable of type float64) must be integer"
var _ = 1 << -1 // ERROR InvalidShiftCount "invalid operation: negative shift count -1 (untyped int constant)"
var _ = 1 << 1.5 // ERROR TruncatedFloat "1.5 (untyped float constant) truncated to uint"
var _ = 1 << 2.0
var _ = 1 << signed
var _ = 1 << 10000 // ERROR InvalidShiftCount "invalid operation: invalid shift count 10000 (untyped int constant)"
var _ = signed << 10000
var _ = signed << (1.0 << s)
var _ = signed << "a" // ERROR InvalidConstVal "cannot convert "a" (untyped string constant) to type uint"
var _ = signed << (1 << 64) // ERROR NumericOverflow "(1 << 64) (untyped int constant 18446744073709551616) overflows uint"
var _ = complex(1<<s, 0) // ERROR InvalidShiftOperand "invalid operation: shifted operand 1 (type float64) must be integer"
var _ = string(1 << s) // ERROR InvalidShiftOperand "invalid operation: shifted operand 1 (type string) must be integer"
var _ = min(1<<s, 2.0) // ERROR InvalidShiftOperand "invalid operation: shifted operand 1 (type float64) must be integer"
var _ = -(1.0 << s) + signed
var _ = signed << nil // ERROR InvalidUntypedConversion "cannot convert nil to type uint"
