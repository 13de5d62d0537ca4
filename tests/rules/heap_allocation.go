// Functions cannot make room for an incomplete type on the heap.
package p

import "runtime/cgo"

type T struct{ _ cgo.Incomplete }

var (
	pointer *T
	slice   []T
)

func f() {
	pointer = new(T)     // ERROR NotInHeap "T can't be allocated in Go; it is incomplete (or unallocatable)"
	slice = make([]T, 1) // ERROR NotInHeap "T can't be allocated in Go"
	pointer = &T{}       // ERROR NotInHeap "T can't be allocated in Go"
	_ = new(*T)
}
