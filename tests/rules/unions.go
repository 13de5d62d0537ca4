// The terms of a union are distinct types without methods.
package p

type MyInt int
type Number interface{ ~int | ~float64 }
type _ interface{ Number | int | string }
type _ interface{ int | int } // ERROR InvalidUnion "overlapping terms int and int"
type _ interface{ ~int | MyInt } // ERROR InvalidUnion "overlapping terms m.MyInt and ~int"
type _ interface{ ~MyInt } // ERROR InvalidUnion "invalid use of ~ (underlying type of MyInt is int)"
type _ interface{ ~error } // ERROR InvalidUnion "invalid use of ~ (error is an interface)"
type _ interface{ int | error } // ERROR InvalidUnion "cannot use error in union (error contains methods)"
type _ interface{ int | comparable } // ERROR InvalidUnion "cannot use comparable in union"
type _ interface{ int | interface{ comparable } } // ERROR InvalidUnion "cannot use interface{comparable} in union (interface{comparable} embeds comparable)"
type _[P any] interface{ P } // ERROR MisplacedTypeParam "term cannot be a type parameter"
type _[P any] interface{ int | ~P } // ERROR MisplacedTypeParam "type in term ~P cannot be a type parameter"

func _[P any, Q P]() {} // ERROR MisplacedTypeParam "cannot use a type parameter as constraint"

type _[P any] P // ERROR MisplacedTypeParam "cannot use a type parameter as RHS in type declaration"
type _[P any] = P // ERROR MisplacedTypeParam "cannot use type parameter declared in alias declaration as RHS"

var _ Number // ERROR MisplacedConstraintIface "interface contains type constraints"
var _ []comparable // ERROR MisplacedConstraintIface "interface is (or embeds) comparable"

func _(interface { // ERROR MisplacedConstraintIface "interface is (or embeds) comparable"
	comparable
	M()
}) {}

type _ struct{ n Number } // ERROR MisplacedConstraintIface "interface contains type constraints"
