// Maps and channels cannot hold an incomplete type.
package p

import "runtime/cgo"

type A map[cgo.Incomplete]int // ERROR NotInHeap "incomplete (or unallocatable) map key not allowed"
type B map[int]struct{ cgo.Incomplete } // ERROR NotInHeap "incomplete (or unallocatable) map value not allowed"
type C chan cgo.Incomplete // ERROR NotInHeap "chan of incomplete (or unallocatable) type not allowed"
