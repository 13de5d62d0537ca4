// delete works on maps, and clear on slices too.
package p

func f(m map[string]int, s []int, a [1]int) {
	delete(m, "a")
	delete(m, 1) // ERROR IncompatibleAssign "as string value in argument to delete"
	delete(s, 1) // ERROR InvalidDelete "invalid argument: s (variable of type []int) is not a map"
	clear(m)
	clear(s)
	clear(a) // ERROR InvalidClear "argument must be (or constrained by) map or slice"
	_ = clear(m) // ERROR TooManyValues "clear(m) (no value) used as value"
}

func g[M map[int]int | map[int]string, K map[int]int | map[string]int](m M, k K) {
	delete(m, 1)
	delete(k, 1) // ERROR InvalidDelete "maps of k (variable of type K constrained by map[int]int | map[string]int) must have identical key types"
	clear(k)
}
