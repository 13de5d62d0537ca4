// A call has one argument for each parameter.
package p

func two() (int, string)      { return 1, "" }
func fixed(int, string)       {}
func variadic(int, ...string) {}

func f(i int, s []string) {
	fixed(two())
	variadic(two())
	variadic(1)
	variadic(1, s...)
	fixed() // ERROR WrongArgCount "not enough arguments in call to fixed"
	fixed(1) // ERROR WrongArgCount "not enough arguments in call to fixed"
	fixed(1, "", 2.5) // ERROR WrongArgCount "too many arguments in call to fixed"
	fixed("", 1) // ERROR IncompatibleAssign "as int value in argument to fixed" // ERROR IncompatibleAssign "as string value in argument to fixed"
	fixed(two(), "") // ERROR TooManyValues "multiple-value two() (value of type (int, string)) in single-value context"
	fixed(1, s...) // ERROR NonVariadicDotDotDot "cannot use ... in call to non-variadic fixed"
	variadic() // ERROR WrongArgCount "not enough arguments in call to variadic"
	variadic(1, s) // ERROR IncompatibleAssign "as string value in argument to variadic"
	variadic(1, "", s...) // ERROR WrongArgCount "too many arguments in call to variadic"
	variadic(two()...) // ERROR InvalidDotDotDot "cannot use ... with 2-valued two()"
	variadic(fixed(1, "")) // ERROR TooManyValues "fixed(1, "") (no value) used as value"
	i() // ERROR InvalidCall "cannot call i (variable of type int): int is not a function"
	nil() // ERROR InvalidCall "invalid operation: cannot call nil: untyped nil is not a function"
	_ = two() + 1 // ERROR TooManyValues "multiple-value two() (value of type (int, string)) in single-value context"
	two().x() // ERROR TooManyValues "multiple-value two() (value of type (int, string)) in single-value context"
}

func g[F func() | func(int), G ~func(), A any](f F, g G, a A) {
	f() // ERROR InvalidCall "func() and func(int) have different underlying types"
	g()
	a() // ERROR InvalidCall "cannot call a (variable of type A constrained by any): no specific type"
}
