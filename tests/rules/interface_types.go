// An interface has each method once.
package p

import "io"

type Overlapping interface {
	io.ReadCloser
	io.WriteCloser
	Close() error
}

type Repeated interface {
	M()
	M() // ERROR DuplicateDecl "duplicate method M"
}

type Conflicting interface {
	io.Closer // ERROR DuplicateDecl "duplicate method Close"
	Close()
}

type Blank interface{ _() } // ERROR BlankIfaceMethod "methods must have a unique non-blank name"
type A interface{ M(int) }
type B interface{ M(string) }

type AB interface {
	A
	B // ERROR DuplicateDecl "duplicate method M"
}

var _ interface {
	A
	A
} = interface{ M(int) }(nil)
