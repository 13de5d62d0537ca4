// A condition is boolean.
package p

type flag bool

func f(i int, b flag, p *int) {
	if b {
	} else if i { // ERROR InvalidCond "non-boolean condition in if statement"
	}
	for p { // ERROR InvalidCond "non-boolean condition in for statement"
	}
	if nil { // ERROR InvalidCond "non-boolean condition in if statement"
	}
	for i := 0; b; i++ {
	}
}
