// A block declares a name once.
package p

import "strings" // ERROR UnusedImport ""strings" imported and not used"

var a int

func a() {} // ERROR DuplicateDecl "a redeclared in this block"

type T struct {
	x, y int
	x    string // ERROR DuplicateDecl "x redeclared"
	_, _ int
}

func (T) m() {}
func (T) m() {} // ERROR DuplicateMethod "method T.m already"
func (T) y() {} // ERROR DuplicateFieldAndMethod "field and method with the same name y"
func (T) _() {}
func (T) _() {}

var strings = 1 // ERROR DuplicateDecl "strings already declared through import of package strings ("strings")"

func f(p, p int) (r int, r bool) { panic(0) } // ERROR DuplicateDecl "p redeclared in this block" // ERROR DuplicateDecl "r redeclared in this block"
func g[P, P any]()               {} // ERROR DuplicateDecl "P redeclared in this block"
func h[P any](P int)             {} // ERROR DuplicateDecl "P redeclared in this block"
func (t T) n(t int)              {} // ERROR DuplicateDecl "t redeclared in this block"

func body(p int) {
	var p string // ERROR DuplicateDecl "p redeclared in this block"
	{
		var p string
		_ = p
	}
	const c, c = 1, 2 // ERROR DuplicateDecl "c redeclared in this block"
}
