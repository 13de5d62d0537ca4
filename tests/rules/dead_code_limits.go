// Not all unreachable code is dropped before its operands are looked at.
package p

func afterBreak() {
	for {
		break
		println([1]int{}) // ERROR InvalidCall "illegal types for operand: print"
	}
}

func beforeLabel() {
	goto end
	println([1]int{}) // ERROR InvalidCall "illegal types for operand: print"
end:
}

func afterBothBranches(b bool) {
	if b {
		return
	} else {
		return
	}
	println([1]int{})
}

func conditions(b bool) {
	if b && false {
		println([1]int{})
	}
	if b && true {
		println([1]int{}) // ERROR InvalidCall "illegal types for operand: print"
	}
	switch 1 {
	case 1:
		println([1]int{}) // ERROR InvalidCall "illegal types for operand: print"
	default:
		println([1]int{})
	}
}
