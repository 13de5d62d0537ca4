// min and max take ordered operands of one type.
package p

var _ [max(1, 2.0, 'a')]int = [97]int{}

const _ = min("a", "b")

func f(i int, x float64, s []int) {
	var _ float64 = min(x, 1)
	_ = min() // ERROR WrongArgCount "not enough arguments for min() (expected 1, found 0)"
	_ = min(i, x) // ERROR MismatchedTypes "mismatched types int (previous argument) and float64 (type of x)"
	_ = max(i, 1.5) // ERROR TruncatedFloat "1.5 (untyped float constant) truncated to int"
	_ = max(1, "a") // ERROR MismatchedTypes "mismatched types untyped int (previous argument) and untyped string (type of "a")"
	_ = max(s) // ERROR InvalidMinMaxOperand "invalid argument: s (variable of type []int) cannot be ordered"
	_ = max(true, false) // ERROR InvalidMinMaxOperand "invalid argument: true (untyped bool constant) cannot be ordered"
	_ = max(s...) // ERROR InvalidDotDotDot "invalid operation: invalid use of ... with built-in max"
	min(i, i) // ERROR UnusedExpr "min(i, i) (value of type int) is not used"
}
