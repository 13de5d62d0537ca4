// Only functions without parameters and results may be called init and main.
package main

var init = 1 // ERROR InvalidInitDecl "cannot declare init - must be func"

func init()        {}
func init()        {}
func init(int)     {} // ERROR InvalidInitDecl "func init must have no arguments and no return values"
func init[P any]() {} // ERROR InvalidInitDecl "func init must have no type parameters"
func init() // ERROR MissingInitBody "func init must have a body"
func main() int { return 0 } // ERROR InvalidMainDecl "func main must have no arguments and no return values"

type main struct{} // ERROR InvalidMainDecl "cannot declare main - must be func"

func f() { init() } // ERROR UndeclaredName "undefined: init"

type T int

func (T) init(int) {}
