// A declaration cannot need its own type or value.
package p

import "unsafe"

var self [len(self)]int // ERROR InvalidInitCycle "initialization cycle: self refers to itself"

const size = unsafe.Sizeof(sized) // ERROR InvalidInitCycle "initialization cycle for size"

var sized [size]byte

func f([unsafe.Sizeof(f)]int) {}

type T [len(T.m)]int // ERROR InvalidDeclCycle "invalid recursive type: T refers to itself"

func (T) m() {}

type U [unsafe.Sizeof(U.n(U{}))]int // ERROR InvalidDeclCycle "invalid recursive type: U refers to itself"

func (U) n() int { return 0 }

type V struct{ a [unsafe.Sizeof(new(V))]int } // ERROR InvalidDeclCycle "invalid recursive type: V refers to itself"

const length = len(W{}) // ERROR InvalidDeclCycle "invalid cycle in declaration of length"

type W [length]int
type Keyed map[Keyed]int // ERROR IncomparableMapKey "invalid map key type Keyed"
type Bound[P Bound[P]] struct{}
type Embedded struct{ *Embedded }
