// An identifier must be declared, and be used as what it is.
package p

import "strings"

const limit = 1

var count int

func f(param int) (result int) {
	_ = missing // ERROR UndeclaredName "undefined: missing"
	_ = strings // ERROR InvalidPkgUse "use of package strings not in selector"
	_ = _ // ERROR InvalidBlank "cannot use _ as value or type"
	_ = iota // ERROR InvalidIota "cannot use iota outside constant declaration"
	_ = int // ERROR NotAnExpr "int (type) is not an expression"
	_ = len // ERROR UncalledBuiltin "len (built-in) must be called"
	var local int
	var _ limit // ERROR NotAType "limit (constant) is not a type"
	var _ count // ERROR NotAType "count (package-level variable) is not a type"
	var _ f // ERROR NotAType "f (function) is not a type"
	var _ local // ERROR NotAType "local (local variable) is not a type"
	var _ param // ERROR NotAType "param (parameter) is not a type"
	var _ result // ERROR NotAType "result (result variable) is not a type"
	var _ strings // ERROR NotAType "strings (package name) is not a type"
	var _ nil // ERROR NotAType "nil (untyped nil) is not a type"
	var _ len // ERROR NotAType "len (built-in function) is not a type"
	var _ strings.ToUpper // ERROR NotAType "strings.ToUpper (value of type func(s string) string) is not a type"
	var _ local.field // ERROR NotAType "local.field is not a type"
	_ = strings.Missing // ERROR UndeclaredImportedName "undefined: strings.Missing"
	_ = strings.toupper // ERROR UndeclaredImportedName "undefined: strings.toupper (but have ToUpper)"
	_ = len.x // ERROR UncalledBuiltin "invalid use of len (built-in) in selector expression"
	return
}
