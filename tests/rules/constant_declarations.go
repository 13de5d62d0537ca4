// A constant has a constant value and a basic type.
package p

var v int

func f() int { return 0 }

const a = v // ERROR InvalidConstInit "v (variable of type int) is not constant"
const b = f() // ERROR InvalidConstInit "f() (value of type int) is not constant"
const c []int = nil // ERROR InvalidConstType "invalid constant type []int"
const d = nil // ERROR InvalidConstInit "nil is not constant"
const e int = "e" // ERROR IncompatibleAssign "as int value in constant declaration"
const g, h = 1 // ERROR WrongAssignCount "missing init expr for h"
const i = 1, 2 // ERROR WrongAssignCount "extra init expr 2"
const j int // ERROR WrongAssignCount "missing init expr for j"
const (
	k, l = iota, iota * 2
	m, n
	o // ERROR WrongAssignCount "extra init"
	p, q, r // ERROR WrongAssignCount "missing init expr for r"
)

var _ [n]int = [2]int{}

const (
	s uint8 = 254 + iota
	t
	u // ERROR NumericOverflow "as uint8 value in constant declaration (overflows)"
)

const w = len([iota + 1]int{})

func _[P ~int]() { const _ P = 1 } // ERROR InvalidConstType "invalid constant type P"
