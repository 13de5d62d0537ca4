// A local variable cannot have an incomplete type.
package p

import "runtime/cgo"

func f() {
	var x [2]cgo.Incomplete // ERROR NotInHeap "is incomplete (or unallocatable); stack allocation disallowed"
	var p *cgo.Incomplete
	_, _ = x, p
}

type T struct{ _ cgo.Incomplete }

func param(t T) {} // ERROR NotInHeap "stack allocation disallowed"

func copied(p *T) {
	t := *p // ERROR NotInHeap "stack allocation disallowed"
	_ = t
}
