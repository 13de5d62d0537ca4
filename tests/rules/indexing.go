// An index is an integer within the bounds, or a map's key.
package p

func f(a [2]int, p *[2]int, s []int, m map[string]int, x float64, ps *[]int, i int) {
	_, _, _, _ = a[1], p[1.0], s[9], "ab"[1]
	_ = a[2]             // ERROR InvalidIndex "invalid argument: index 2 out of bounds [0:2]"
	_ = p[2]             // ERROR InvalidIndex "invalid argument: index 2 out of bounds [0:2]"
	_ = "ab"[2]          // ERROR InvalidIndex "invalid argument: index 2 out of bounds [0:2]"
	_ = s[-1]            // ERROR InvalidIndex "invalid argument: index -1 (constant of type int) must not be negative"
	_ = s[1.5]           // ERROR TruncatedFloat "1.5 (untyped float constant) truncated to int"
	_ = s[x]             // ERROR InvalidIndex "invalid argument: index x (variable of type float64) must be integer"
	_ = s["a"]           // ERROR InvalidConstVal "cannot convert "a" (untyped string constant) to type int"
	_ = s[uint64(1<<63)] // ERROR InvalidIndex "index uint64(1 << 63) (constant 9223372036854775808 of type uint64) overflows int"
	_ = s[i, i]          // ERROR InvalidIndex "invalid operation: more than one index"
	_ = m[0]             // ERROR IncompatibleAssign "cannot use 0 (untyped int constant) as string value in map index"
	_ = x[0]             // ERROR NonSliceableOperand "cannot index x (variable of type float64)"
	_ = ps[0]            // ERROR NonSliceableOperand "cannot index ps (variable of type *[]int)"
	_ = f[int]           // ERROR NonSliceableOperand "cannot index f (value of type func(a [2]int, p *[2]int, s []int, m map[string]int, x float64, ps *[]int, i int))"
}

func g[B string | []byte, E []int | []string, M map[int]int | []int](b B, e E, m M) {
	var _ byte = b[0]
	b[0] = 1 // ERROR UnassignableOperand "cannot assign to b[0] (neither addressable nor a map index expression)"
	_ = e[0] // ERROR NonSliceableOperand "cannot index e (variable of type E constrained by []int | []string)"
	_ = m[0] // ERROR NonSliceableOperand "cannot index m (variable of type M constrained by map[int]int | []int)"
}
