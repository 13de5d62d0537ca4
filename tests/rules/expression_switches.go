// Cases are comparable with the tag, and constant ones distinct.
package p

func f(i int, x any, s []int, w struct{ s []int }) {
	switch i {
	case 1, 2:
	case 1: // ERROR DuplicateCase "duplicate case 1 (constant of type int) in expression switch"
	case "a": // ERROR InvalidConstVal "cannot convert "a" (untyped string constant) to type int"
	case x:
	case int8(3): // ERROR MismatchedTypes "invalid case int8(3) in switch on i (mismatched types int8 and int)"
	case 1.5: // ERROR TruncatedFloat "1.5 (untyped float constant) truncated to int"
	default:
	default: // ERROR DuplicateDefault "multiple defaults"
	}
	switch x {
	case 1, 1.0, int8(1), "a":
	case "a": // ERROR DuplicateCase "duplicate case "a" (constant of type string) in expression switch"
	case s: // ERROR UndefinedOp "invalid case s in switch on x (slice can only be compared to nil)"
	}
	switch {
	case true, true:
	case i: // ERROR MismatchedTypes "invalid case i in switch on true (mismatched types int and bool)"
	case 1: // ERROR InvalidConstVal "cannot convert 1 (untyped int constant) to type bool"
	}
	switch s {
	case nil:
	case s: // ERROR UndefinedOp "invalid case s in switch on s (slice can only be compared to nil)"
	}
	switch w { // ERROR InvalidExprSwitch "cannot switch on w (variable of type struct{s []int}) (struct{s []int} is not comparable)"
	}
	switch nil { // ERROR UntypedNilUse "use of untyped nil in switch expression"
	}
	switch 1 << 64 { // ERROR NumericOverflow "as int value in switch expression (overflows)"
	}
}
