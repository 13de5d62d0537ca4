// with go=1.8

// Features that Go 1.8 lacks.
package p

type Alias = int // ERROR UnsupportedFeature "type alias requires go1.9 or later"

var _ = 0b1 // ERROR UnsupportedFeature "binary literal requires go1.13 or later"
var _ = 0o7 // ERROR UnsupportedFeature "0o/0O-style octal literal requires go1.13 or later"
var _ = 1_000 // ERROR UnsupportedFeature "underscore in numeric literal requires go1.13 or later"
var _ = 0x1p2 // ERROR UnsupportedFeature "hexadecimal floating-point literal requires go1.13 or later"

func f(i int) { _ = i << i } // ERROR UnsupportedFeature "signed shift count i (variable of type int) requires go1.13 or later"

type Closer interface{ Close() }

type Twice interface {
	Closer // ERROR DuplicateDecl "duplicate method Close"
	Close()
}
