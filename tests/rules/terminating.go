// A function with results ends in a terminating statement.
package p

func loop() int {
	for {
		for {
			break
		}
	}
}
func jump() int {
top:
	goto top
}
func branches(b bool) int {
	if b {
		return 1
	} else {
		(panic(0))
	}
}
func cases(i int) int {
	switch i {
	case 0:
		fallthrough
	default:
		return 1
	}
}
func blocked() int { select {} }
func empty() int   {} // ERROR MissingReturn "missing return"
func noElse(b bool) int {
	if b {
		return 1
	}
} // ERROR MissingReturn "missing return"
func conditional() int {
	for true {
	}
} // ERROR MissingReturn "missing return"
func ranging() int {
	for range 1 {
		return 1
	}
} // ERROR MissingReturn "missing return"
func broken() int {
	for {
		if true {
			break
		}
	}
} // ERROR MissingReturn "missing return"
func labeled() int {
outer:
	for {
		select {
		default:
			break outer
		}
	}
} // ERROR MissingReturn "missing return"
func noDefault(i int) int {
	switch i {
	case 0:
		return 1
	}
} // ERROR MissingReturn "missing return"
func hidden(panic func(int)) int { panic(0) } // ERROR MissingReturn "missing return"

var _ = func() int { println() } // ERROR MissingReturn "missing return"
