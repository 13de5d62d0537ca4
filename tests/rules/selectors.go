// A selector means the shallowest member of that name.
package p

type A struct{ x, onlyA int }
type B struct{ x int }
type AB struct {
	A
	*B
}
type Shadow struct {
	AB
	x string
}

func (*A) pointer() {}
func (A) value()    {}

type P *A
type Left struct{ A }
type Right struct{ A }
type Diamond struct {
	Left
	Right
}
type Box[T any] struct{ item T }
type Ints struct{ Box[int] }
type Strings struct{ Box[string] }
type Both struct {
	Ints
	Strings
}
type Nearer struct {
	Ints
	Box[bool]
}

func f(ab AB, s Shadow, p P, pp **A, e *error, m map[int]A) {
	_ = ab.onlyA
	_ = ab.x // ERROR AmbiguousSelector "ambiguous selector ab.x"
	var _ string = s.x
	_ = Diamond{}.onlyA // ERROR AmbiguousSelector "ambiguous selector Diamond{}.onlyA"
	_ = Both{}.item // ERROR AmbiguousSelector "ambiguous selector Both{}.item"
	var _ bool = Nearer{}.item
	_ = ab.missing // ERROR MissingFieldOrMethod "ab.missing undefined (type AB has no field or method missing)"
	_ = ab.OnlyA // ERROR MissingFieldOrMethod "ab.OnlyA undefined (type AB has no field or method OnlyA, but does have field onlyA)"
	_ = ab.Value // ERROR MissingFieldOrMethod "ab.Value undefined (type AB has no field or method Value, but does have method value)"
	_ = ab._ // ERROR MissingFieldOrMethod "ab._ undefined (type AB has no field or method _)"
	ab.pointer()
	A{}.pointer() // ERROR InvalidMethodExpr "cannot call pointer method pointer on A"
	m[0].pointer() // ERROR InvalidMethodExpr "cannot call pointer method pointer on A"
	_ = p.x
	p.value() // ERROR MissingFieldOrMethod "p.value undefined (type P has no field or method value)"
	_ = pp.x // ERROR MissingFieldOrMethod "pp.x undefined (type **A has no field or method x)"
	e.Error() // ERROR MissingFieldOrMethod "e.Error undefined (type *error is pointer to interface, not interface)"
}
