// A struct literal lists all fields, or names some.
package p

type Inner struct{ z int }
type T struct {
	x, y int
	Inner
}

var _ = T{1, 2, Inner{}}
var _ = T{y: 1, Inner: Inner{z: 1}}
var _ = T{1, 2} // ERROR InvalidStructLit "too few values in struct literal of type T"
var _ = T{1, 2, Inner{}, 4} // ERROR InvalidStructLit "too many values in struct literal of type T"
var _ = T{x: 1, 2} // ERROR MixedStructLit "mixture of field:value and value elements in struct literal"
var _ = T{1, y: 2, Inner{}} // ERROR MixedStructLit "mixture of field:value and value elements in struct literal"
var _ = T{x: 1, x: 2} // ERROR DuplicateLitField "duplicate field name x in struct literal"
var _ = T{w: 1} // ERROR MissingLitField "unknown field w in struct literal of type T"
var _ = T{X: 1} // ERROR MissingLitField "unknown field X in struct literal of type T, but does have x"
var _ = T{z: 1} // ERROR MissingLitField "unknown field z in struct literal of type T"
var _ = T{1: 1} // ERROR InvalidLitField "invalid field name 1 in struct literal"
var _ = T{Inner.z: 1} // ERROR InvalidLitField "invalid field name Inner.z in struct literal"
var _ = T{x: ""} // ERROR IncompatibleAssign "cannot use "" (untyped string constant) as int value in struct literal"
var _ = T{Inner: {1}} // ERROR UntypedLit "missing type in composite literal"
var _ = struct{ _ int }{_: 1} // ERROR MissingLitField "unknown field _ in struct literal of type struct{_ int}"
