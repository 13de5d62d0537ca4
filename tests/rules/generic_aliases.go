// A generic alias stands for its right-hand side.
package p

type Box[P any] struct{ item P }
type List[P any] = []P
type Boxes[P any] = List[Box[P]]
type Keyed[K any] = map[K]int // ERROR IncomparableMapKey "invalid map key type K (missing comparable constraint)"
type Outer[P any] struct{ Boxed[P] }
type Boxed[P any] = Box[P]

func first[P any](Boxes[P]) (p P) { return }

var _ int = first([]Box[int]{})
var _ string = Outer[string]{}.item
var _ string = Outer[string]{}.Boxed.item
var _ = Outer[string]{}.Box    // ERROR MissingFieldOrMethod "Outer[string]{}.Box undefined (type Outer[string] has no field or method Box)"
var _ List[int] = Boxes[int]{} // ERROR IncompatibleAssign "as List[int] value in variable declaration"

func f[P any]() {
	type Local = List[P]
	type Both[Q any] = map[*P]Q
	var _ []P = Local{}
	var _ map[*P]int = Both[string]{} // ERROR IncompatibleAssign "as map[*P]int value in variable declaration"
}
