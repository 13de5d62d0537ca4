// A method belongs to a defined type of its own package.
package p

import (
	"time"
	"unsafe"
)

type T struct{}
type Alias = T
type PointerAlias = *T
type Pointer *T
type Interface interface{}
type Raw unsafe.Pointer
type G[P any] struct{}
type Instance = G[int]
type GenericAlias[P any] = G[P]

func (Alias) a()           {}
func (PointerAlias) b()    {}
func (*PointerAlias) c()   {} // ERROR InvalidRecv "invalid receiver type *PointerAlias"
func (Pointer) d()         {} // ERROR InvalidRecv "invalid receiver type Pointer (pointer or interface type)"
func (Interface) e()       {} // ERROR InvalidRecv "invalid receiver type Interface (pointer or interface type)"
func (Raw) f()             {} // ERROR InvalidRecv "invalid receiver type Raw (unsafe.Pointer)"
func (int) g()             {} // ERROR InvalidRecv "cannot define new methods on non-local type int"
func (time.Time) h()       {} // ERROR InvalidRecv "cannot define new methods on non-local type time.Time"
func ([]T) i()             {} // ERROR InvalidRecv "invalid receiver type []T"
func (Missing) j()         {} // ERROR UndeclaredName "undefined: Missing"
func (G[_]) k()            {}
func (G) l()               {} // ERROR WrongTypeArgCount "cannot use generic type G[P any] without instantiation"
func (G[P, Q]) m()         {} // ERROR BadRecv "receiver declares 2 type parameters, but receiver base type declares 1"
func (G[*P]) n()           {} // ERROR BadDecl "receiver type parameter *P must be an identifier"
func (T[P]) o()            {} // ERROR InvalidRecv "T is not a generic type"
func (Instance) p()        {} // ERROR InvalidRecv "cannot define new methods on instantiated type G[int]"
func (GenericAlias[P]) q() {} // ERROR InvalidRecv "cannot define new methods on generic alias type GenericAlias[P any]"
func (G[int]) r()          { var _ int = 1 } // ERROR IncompatibleAssign "cannot use 1 (untyped int constant) as int"
