// An operator needs matching operands of the right kind.
package p

type celsius float64

func f(i int, u uint, x float64, c celsius, s string, b bool, p *int) {
	_ = i + u // ERROR MismatchedTypes "invalid operation: i + u (mismatched types int and uint)"
	_ = x * c // ERROR MismatchedTypes "invalid operation: x * c (mismatched types float64 and celsius)"
	_ = x % x // ERROR UndefinedOp "operator % not defined on x (variable of type float64)"
	_ = s - s // ERROR UndefinedOp "operator - not defined on s (variable of type string)"
	_ = b + b // ERROR UndefinedOp "invalid operation: operator + not defined on b (variable of type bool)"
	_ = i && i // ERROR UndefinedOp "invalid operation: operator && not defined on i (variable of type int)"
	_ = !i // ERROR UndefinedOp "invalid operation: operator ! not defined on i (variable of type int)"
	_ = -s // ERROR UndefinedOp "operator - not defined on s (variable of type string)"
	_ = ^x // ERROR UndefinedOp "operator ^ not defined on x (variable of type float64)"
	_ = ~i // ERROR UndefinedOp "cannot use ~ outside of interface or type constraint (use ^ for bitwise complement)"
	_ = ~s // ERROR UndefinedOp "cannot use ~ outside of interface or type constraint"
	_ = p + 1 // ERROR MismatchedTypes "invalid operation: p + 1 (mismatched types *int and untyped int)"
	_ = s + 1 // ERROR MismatchedTypes "invalid operation: s + 1 (mismatched types string and untyped int)"
	i += u // ERROR MismatchedTypes "invalid operation: i += u (mismatched types int and uint)"
	s++ // ERROR NonNumericIncDec "invalid operation: s++ (non-numeric type string)"
	x++
	i+1++ // ERROR UnassignableOperand "cannot assign to i + 1 (neither addressable nor a map index expression)"
	_ = nil + nil // ERROR UndefinedOp "invalid operation: operator + not defined on nil"
	_ = b && i < 1 || !b
}

func g[N int | float64, S int | string](n N, s S) {
	_ = n*n + 1
	_ = n % n // ERROR UndefinedOp "operator % not defined on n (variable of type N constrained by int | float64)"
	_ = s + s
	_ = s - s // ERROR UndefinedOp "operator - not defined on s (variable of type S constrained by int | string)"
	s++ // ERROR NonNumericIncDec "invalid operation: s++ (non-numeric type S)"
}
