// make takes a slice, map or channel type, and new a type or a value.
package p

func f(n int, x float64) {
	_, _, _ = make([]int, n, 2.0), make(map[int]int), make(chan int, n)
	_ = make(int) // ERROR InvalidMake "invalid argument: cannot make int: type must be slice, map, or channel"
	_ = make([]int) // ERROR WrongArgCount "invalid operation: make([]int) expects 2 or 3 arguments; found 1"
	_ = make(map[int]int, 1, 2) // ERROR WrongArgCount "make(map[int]int, 1, 2) expects 1 or 2 arguments; found 3"
	_ = make([]int, 2, 1) // ERROR SwappedMakeArgs "invalid argument: length and capacity swapped"
	_ = make([]int, -1) // ERROR InvalidIndex "invalid argument: index -1 (constant of type int) must not be negative"
	_ = make([]int, x) // ERROR InvalidIndex "invalid argument: index x (variable of type float64) must be integer"
	_ = make(n) // ERROR NotAType "n (parameter) is not a type"
	_ = make() // ERROR WrongArgCount "not enough arguments for make() (expected 1, found 0)"
	var _ *int = new(int)
	var _ *float64 = new(1.5)
	_ = new(nil) // ERROR UntypedNilUse "use of untyped nil in argument to new"
	_ = new(1 << 64) // ERROR NumericOverflow "as int value in argument to new (overflows)"
	_ = new(f(n, x)) // ERROR TooManyValues "f(n, x) (no value) used as value or type"
	_ = new(comparable) // ERROR MisplacedConstraintIface "interface is (or embeds) comparable"
	_ = new(len) // ERROR UncalledBuiltin "len (built-in) must be called"
	new(int) // ERROR UnusedExpr "new(int) (value of type *int) is not used"
}

func g[S ~[]int, X []int | map[int]int, A any]() {
	_ = make(S, 1)
	_ = make(X, 1) // ERROR InvalidMake "cannot make X: []int and map[int]int have different underlying types"
	_ = make(A) // ERROR InvalidMake "invalid argument: cannot make A: no specific type"
}
