package p

import 'a'
//~ 8: syntax error: import path must be a string
import x
//~ 9: syntax error: missing import path

var v := 1
//~ 7: syntax error: unexpected :=, expected =

import "late"
//~ 1: syntax error: imports must appear before other declarations

x := 1
//~ 1: syntax error: non-declaration statement outside function body

var w
//~ 6: syntax error: unexpected newline, expected type
const 1 = 2
//~ 7: syntax error: unexpected literal 1, expected name
var a int b
//~ 11: syntax error: unexpected name b after top level declaration

type T
//~ 7: syntax error: unexpected newline in type declaration
type A[N,] int
//~ 10: syntax error: missing type constraint
type B[P] int, Q
//~ 14: syntax error: unexpected comma after top level declaration
type C[10,]int
//~ 10: syntax error: unexpected comma; expected ]
type D[P, Q any, R] int
//~ 19: syntax error: missing type constraint
type E[P any, []int] int
//~ 15: syntax error: missing type parameter name

func () m()
//~ 9: method has no receiver
func (a, b T) m()
//~ 15: method has multiple receivers
func (T) m[P any]()
//~ 11: syntax error: method must have no type parameters
func f[]()
//~ 8: syntax error: empty type parameter list
func 1()
//~ 6: syntax error: unexpected literal 1, expected name or (
func g()
{
//~ 1: syntax error: unexpected semicolon or newline before {
}

func h(a, b int, string)
//~ 24: syntax error: missing parameter type
func i(a int, []string)
//~ 15: syntax error: missing parameter name
func j(a ...int, b int)
//~ 10: can only use ... with final parameter
func k() (...int)
//~ 11: invalid use of ...
func l(a ...)
//~ 13: syntax error: ... is missing type
