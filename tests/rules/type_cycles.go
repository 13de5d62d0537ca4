// A type cannot contain itself, or be only another name for itself.
package p

import "unsafe"

type A B // ERROR InvalidDeclCycle "invalid recursive type A"
type B A
type List struct{ next *List }
type Tree struct {
	children []Tree
	byName   map[string]Tree
	visit    func(Tree)
}
type Self Self // ERROR InvalidDeclCycle "invalid recursive type: Self refers to itself"
type Nested struct{ inner [1]Nested } // ERROR InvalidDeclCycle "invalid recursive type: Nested refers to itself"
type Ping struct{ pong Pong } // ERROR InvalidDeclCycle "invalid recursive type Ping"
type Pong struct{ ping Ping }
type Embeds interface{ Embeds } // ERROR InvalidDeclCycle "invalid recursive type: Embeds refers to itself"
type Alias = []Alias // ERROR InvalidDeclCycle "invalid recursive type: Alias refers to itself"
type Through = *Defined
type Defined struct{ t Through }
type Box[P any] struct{ p P }
type Ref[P any] struct{ p *P }
type Boxed struct{ b Box[Boxed] } // ERROR InvalidDeclCycle "invalid recursive type Boxed"
type Referred struct{ r Ref[Referred] }
type Sized [unsafe.Sizeof(Sized{})]int // ERROR InvalidDeclCycle "invalid recursive type: Sized refers to itself"
type Long [len(long)]int // ERROR InvalidDeclCycle "invalid recursive type Long"

var long Long

type Growing[P any] struct{ f Growing[[]P] } // ERROR InvalidDeclCycle "invalid recursive type: Growing refers to itself"
type Union interface{ int | Union } // ERROR InvalidDeclCycle "invalid recursive type: Union refers to itself"
type Wider[P any] interface{ Wider[[]P] } // ERROR InvalidDeclCycle "invalid recursive type: Wider refers to itself"

func f() {
	type Local struct{ l Local } // ERROR InvalidDeclCycle "invalid recursive type: Local refers to itself"
	type Linked struct{ l *Linked }
	type Renamed = []Renamed // ERROR InvalidDeclCycle "invalid recursive type: Renamed refers to itself"
}
