// Slice indices are in order and within the bounds.
package p

func array() [2]int { return [2]int{} }

func f(a [2]int, s []int, str string, m map[int]int) {
	var _ []int = a[:2]
	var _ string = "ab"[1:]
	_ = a[:3] // ERROR InvalidIndex "invalid argument: index 3 out of bounds [0:3]"
	_ = "ab"[3:] // ERROR InvalidIndex "invalid argument: index 3 out of bounds [0:3]"
	_ = s[2:1] // ERROR SwappedSliceIndices "invalid slice indices: 1 < 2"
	_ = s[1:3:2] // ERROR SwappedSliceIndices "invalid slice indices: 2 < 3"
	_ = str[0:1:2] // ERROR InvalidSliceExpr "invalid operation: 3-index slice of string"
	_ = array()[:] // ERROR NonSliceableOperand "cannot slice unaddressable value array() (value of type [2]int)"
	_ = m[:] // ERROR NonSliceableOperand "cannot slice m (variable of type map[int]int)"
	_ = s[-1:] // ERROR InvalidIndex "invalid argument: index -1 (constant of type int) must not be negative"
}

func g[B string | []byte, E []int | []string, A any](b B, e E, a A) {
	b = b[1:]
	_ = b[0:1:2] // ERROR InvalidSliceExpr "invalid operation: 3-index slice of string"
	_ = e[1:] // ERROR NonSliceableOperand "[]int and []string have different underlying types"
	_ = a[1:] // ERROR NonSliceableOperand "cannot slice a (variable of type A constrained by any): no specific type in A"
}
