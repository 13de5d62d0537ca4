// One mistake gives one message.
package p

type Broken Missing          // ERROR UndeclaredName "undefined: Missing"
type Holder struct{ Absent } // ERROR UndeclaredName "undefined: Absent"

var unknown = nothing // ERROR UndeclaredName "undefined: nothing"

func take(int) {}

func f(b Broken, h Holder, list []Lost, p *Gone) { // ERROR UndeclaredName "undefined: Lost" // ERROR UndeclaredName "undefined: Gone"
	_ = b + 1 // ERROR MismatchedTypes "invalid operation: b + 1 (mismatched types Broken and untyped int)"
	_ = b.field
	_ = h.anything // ERROR MissingFieldOrMethod "h.anything undefined (type Holder has no field or method anything)"
	var _ error = h
	var _ int = list
	var _ int = p
	_ = unknown.x[1](2)
	take(unknown, unknown) // ERROR WrongArgCount "too many arguments in call to take"
	for _, v := range unknown {
		_ = v + 1
	}
	x, y := unknown()
	switch v := unknown.(type) {
	case int:
		_ = v
	}
	_ = Broken{x, y}
}

// An operation that fails keeps the type of its left operand.
func g(s string, n int) {
	take(s, 3 < "x") // ERROR MismatchedTypes "mismatched types" // ERROR WrongArgCount "have (string, number)"
	take(n, s == n)  // ERROR MismatchedTypes "mismatched types" // ERROR WrongArgCount "have (int, string)"
	take(s, 5*lost)    // ERROR UndeclaredName "undefined" // ERROR WrongArgCount "have (string, number)"
	take(s, n/0)       // ERROR DivByZero "division by zero" // ERROR WrongArgCount "have (string, int)"
	take(s, n<<s)      // ERROR InvalidShiftCount "must be integer" // ERROR WrongArgCount "have (string, int)"
	take(s, any(n).(Lost)) // ERROR UndeclaredName "undefined" // ERROR WrongArgCount "have (string, any)"
}
