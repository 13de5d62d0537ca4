// with lang=1.27

// From Go 1.27, a struct literal can name promoted fields.
package p

type Inner struct{ x, y int }
type Far struct{ z int }
type T struct {
	Inner
	*Far
}

func (Inner) method() {}

var _ = T{x: 1, y: 2}
var _ = T{x: 1, x: 2} // ERROR DuplicateLitField "duplicate field name x in struct literal"
var _ = T{Inner: Inner{}, x: 1} // ERROR DuplicateLitField "cannot specify promoted field x and enclosing embedded field Inner"
var _ = T{x: 1, Inner: Inner{}} // ERROR DuplicateLitField "cannot specify embedded field Inner and enclosed promoted field x"
var _ = T{z: 1} // ERROR InvalidLitField "invalid implicit pointer indirection to reach z"
var _ = T{method: nil} // ERROR MissingLitField "method is not a field"
var _ = T{x: ""} // ERROR IncompatibleAssign "cannot use "" (untyped string constant) as int value in struct literal"
