// An embedded field is a type name, or a pointer to one.
package p

import (
	"io"
	"unsafe"
)

type Pointer *int
type T struct{}
type G[P any] struct{}
type _ struct {
	T
	*G[int]
	io.Reader
	int
}
type _ struct{ Pointer } // ERROR InvalidPtrEmbed "embedded field type cannot be a pointer"
type _ struct{ *io.Reader } // ERROR InvalidPtrEmbed "embedded field type cannot be a pointer to an interface"
type _ struct{ unsafe.Pointer } // ERROR InvalidPtrEmbed "embedded field type cannot be unsafe.Pointer"

type _ struct {
	T
	*T // ERROR DuplicateDecl "T redeclared"
}

type _[P any] struct{ P } // ERROR MisplacedTypeParam "embedded field type cannot be a (pointer to a) type parameter"
type _[P any] struct{ *P } // ERROR MisplacedTypeParam "embedded field type cannot be a (pointer to a) type parameter"
type _ struct{ G } // ERROR WrongTypeArgCount "cannot use generic type G[P any] without instantiation"

type Tags struct {
	a    int "fine"
	b, c int 5   // ERROR InvalidSyntaxTree "incorrect tag syntax"
	d    int 'x' // ERROR InvalidSyntaxTree "incorrect tag syntax"
}
