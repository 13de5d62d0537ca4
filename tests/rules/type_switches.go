// Each case is a distinct type that the interface could hold.
package p

func f[P any](e error, x any, i int, p P) {
	switch v := x.(type) {
	case int:
		var _ int = v
	case string, bool:
		var _ string = v // ERROR IncompatibleAssign "as string value in variable declaration: need type assertion"
	case nil:
		var _ any = v
	case int: // ERROR DuplicateCase "duplicate case int in type switch"
	case nil: // ERROR DuplicateCase "duplicate case nil in type switch"
	case []byte, []uint8: // ERROR DuplicateCase "duplicate case []uint8 in type switch"
	case interface{ M(int) }, interface{ M(bool) }:
	case interface{ M(n int) }: // ERROR DuplicateCase "duplicate case interface{M(n int)} in type switch"
	case P:
	case i: // ERROR NotAType "i (parameter) is not a type"
	case 1: // ERROR NotAType "1 is not a type"
	default:
	default: // ERROR DuplicateDefault "multiple defaults"
	}
	switch e.(type) {
	case int: // ERROR ImpossibleAssert "impossible type switch case: int"
	}
	switch i.(type) { // ERROR InvalidTypeSwitch "i (variable of type int) is not an interface"
	}
	switch p.(type) { // ERROR InvalidTypeSwitch "cannot use type switch on type parameter value p (variable of type P constrained by any)"
	}
	switch _ := x.(type) { // ERROR NoNewVar "no new variable on left side of :="
	}
}
