// panic, recover and print take any value.
package p

func f() {
	print()
	println(1, "a", 1.5)
	recover()
	var _ any = recover()
	recover(1) // ERROR WrongArgCount "too many arguments for recover(1) (expected 0, found 1)"
	println(nil) // ERROR UntypedNilUse "use of untyped nil in argument to built-in println"
	println(1 << 64) // ERROR NumericOverflow "as int value in argument to built-in println (overflows)"
	_ = print() // ERROR TooManyValues "print() (no value) used as value"
	panic() // ERROR WrongArgCount "not enough arguments for panic() (expected 1, found 0)"
	panic(nil)
}
