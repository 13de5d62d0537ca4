// An incomplete type cannot be a type argument.
package p

import "runtime/cgo"

type G[P any] struct{}

var _ G[*cgo.Incomplete]
var _ G[cgo.Incomplete] // ERROR NotInHeap "runtime/cgo.Incomplete"
