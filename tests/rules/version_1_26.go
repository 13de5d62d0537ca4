// with lang=1.27

//go:build go1.26

// Features that Go 1.26 lacks.
package p

type Inner struct{ x int }
type T struct{ Inner }

func (T) M[P any]() {} // ERROR UnsupportedFeature "generic method requires go1.27 or later (file declares //go:build go1.26)"

var _ = T{x: 1} // ERROR UnsupportedFeature "use of promoted field Inner.x in struct literal of type T requires go1.27 or later (file declares //go:build go1.26)"

