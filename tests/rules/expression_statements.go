// Only calls and receives can stand alone, and only calls can be deferred.
package p

func one() int { return 1 }

func f(c chan int, s []int) {
	one()
	(<-c)
	(one())
	1 // ERROR UnusedExpr "1 (untyped int constant) is not used"
	s // ERROR UnusedExpr "s (variable of type []int) is not used"
	one // ERROR UnusedExpr "one (value of type func() int) is not used"
	s[0] == 1 // ERROR UnusedExpr "s[0] == 1 (untyped bool value) is not used"
	int(1) // ERROR UnusedExpr "int(1) (constant 1 of type int) is not used"
	len(s) // ERROR UnusedExpr "len(s) (value of type int) is not used"
	int // ERROR NotAnExpr "int (type) is not an expression"
	len // ERROR UncalledBuiltin "len (built-in) must be called"
	defer one()
	defer recover()
	defer len(s) // ERROR UnusedResults "defer discards result of len(s) (value of type int)"
	defer int(1) // ERROR InvalidDefer "defer requires function call, not conversion int(1) (constant 1 of type int)"
	go cap(s) // ERROR UnusedResults "go discards result of cap(s) (value of type int)"
	go int(1) // ERROR InvalidGo "go requires function call, not conversion int(1) (constant 1 of type int)"
	defer one // ERROR InvalidDefer "expression in defer must be function call"
	go s[0] // ERROR InvalidGo "expression in go must be function call"
}
