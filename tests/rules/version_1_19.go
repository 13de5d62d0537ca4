// with go=1.19

// Features that Go 1.19 lacks.
package p

import "unsafe"

func equal[P comparable](P) {}
func two[A, B any](A, B)    {}
func call(func(int))        {}

type Set[P comparable] = map[P]bool // ERROR UnsupportedFeature "generic type alias requires go1.23 or later"

var _ = equal[any] // ERROR InvalidTypeArg "any to satisfy comparable requires go1.20 or later"
var _ = [1]int([]int{}) // ERROR InvalidConversion "conversion of slice to array requires go1.20 or later"
var _ = unsafe.StringData("") // ERROR UnsupportedFeature "unsafe.StringData requires go1.20 or later"
var _ = min(1, 2) // ERROR UnsupportedFeature "built-in min requires go1.21 or later"
var _ func(int) = equal // ERROR UnsupportedFeature "implicitly instantiated function in assignment requires go1.21 or later"
var _ func(int, int) = two[int] // ERROR UnsupportedFeature "partially instantiated function in assignment requires go1.21 or later"
var _ = new(1) // ERROR UnsupportedFeature "new(1) requires go1.26 or later"

func f(iterator func(func() bool)) {
	clear([]int{}) // ERROR UnsupportedFeature "clear requires go1.21 or later"
	call(equal) // ERROR UnsupportedFeature "implicitly instantiated function as argument requires go1.21 or later"
	for range 1 { // ERROR InvalidRangeExpr "cannot range over 1 (untyped int constant): requires go1.22 or later"
	}
	for range iterator { // ERROR InvalidRangeExpr "requires go1.23 or later"
	}
}
