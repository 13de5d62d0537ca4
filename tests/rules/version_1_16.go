// with go=1.16

// Features that Go 1.16 lacks.
package p

import (
	"cmp"
	"slices"
	"sync/atomic"
	"unsafe"
)

type G[P int] struct{} // ERROR UnsupportedFeature "type parameter requires go1.18 or later"

func g[P int](P) {} // ERROR UnsupportedFeature "type parameter requires go1.18 or later"

var _ any // ERROR UnsupportedFeature "predeclared any requires go1.18 or later"

type _ interface{ int } // ERROR UnsupportedFeature "embedding non-interface type int requires go1.18 or later"
type _ interface{ int | string } // ERROR UnsupportedFeature "embedding interface element int | string requires go1.18 or later"
type _ interface{ cmp.Ordered } // ERROR UnsupportedFeature "embedding constraint interface cmp.Ordered requires go1.18 or later"
type _ cmp.Ordered // ERROR UnsupportedFeature "using type constraint cmp.Ordered requires go1.18 or later"

var _ atomic.Pointer[int] // ERROR UnsupportedFeature "type instantiation requires go1.18 or later"
var _ = slices.Max([]int{}) // ERROR UnsupportedFeature "implicit function instantiation requires go1.18 or later"
var _ = slices.Max[[]int] // ERROR UnsupportedFeature "function instantiation requires go1.18 or later"
var _ = slices.Max[[]int, int](nil) // ERROR UnsupportedFeature "function instantiation requires go1.18 or later"
var _ = (*[1]int)([]int{}) // ERROR InvalidConversion "conversion of slice to array pointer requires go1.17 or later"
var _ = unsafe.Slice(new(int), 1) // ERROR UnsupportedFeature "unsafe.Slice requires go1.17 or later"
var _ = unsafe.Add(nil, 1) // ERROR UnsupportedFeature "unsafe.Add requires go1.17 or later"
