// Only an interface can be asserted, and only to what it could hold.
package p

type T struct{}

func (*T) Error() string { return "" }

func f[P any](e error, i int, p P) {
	_ = e.(*T)
	_ = e.(interface{ Other() })
	_ = e.(T) // ERROR ImpossibleAssert "impossible type assertion: e.(T)"
	_ = e.(int) // ERROR ImpossibleAssert "impossible type assertion: e.(int)"
	_ = i.(int) // ERROR InvalidAssert "invalid operation: i (variable of type int) is not an interface"
	_ = p.(int) // ERROR InvalidAssert "cannot use type assertion on type parameter value p (variable of type P constrained by any)"
	_ = any(p).(P)
	_ = e.(i) // ERROR NotAType "i (parameter) is not a type"
	_ = e.(comparable) // ERROR MisplacedConstraintIface "interface is (or embeds) comparable"
}
