// break, continue and fallthrough need a statement to act on.
package p

func f(i int, x any) {
	break       // ERROR MisplacedBreak "break is not in a loop, switch, or select"
	continue    // ERROR MisplacedContinue "continue is not in a loop"
	fallthrough // ERROR MisplacedFallthrough "fallthrough statement out of place"
	for {
		func() { continue }() // ERROR MisplacedContinue "continue is not in a loop"
	}
	switch i {
	case 0:
		fallthrough
	case 1:
		if true {
			fallthrough // ERROR MisplacedFallthrough "fallthrough statement out of place"
		}
	case 2:
		continue // ERROR MisplacedContinue "continue is not in a loop"
	default:
		fallthrough // ERROR MisplacedFallthrough "cannot fallthrough final case in switch"
	}
	switch x.(type) {
	case int:
		fallthrough // ERROR MisplacedFallthrough "cannot fallthrough in type switch"
	default:
	}
}
