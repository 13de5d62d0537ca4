// := declares at least one new name.
package p

func two() (int, string) { return 1, "" }

func f(p int, s []int) {
	a, b := two()
	a, c := two()
	a, b := two() // ERROR NoNewVar "no new variables on left side of :="
	_ := 1 // ERROR NoNewVar "no new variables on left side of :="
	p := 2 // ERROR NoNewVar "no new variables on left side of :="
	d, d := 1, 2 // ERROR RepeatedDecl "d repeated on left side of :="
	s[0], e := 1, 2 // ERROR BadDecl "non-name s[0] on left side of :="
	b, g := two() // ERROR IncompatibleAssign "cannot use two() (value of type int) as string value in assignment"
	h := nil // ERROR UntypedNilUse "use of untyped nil in assignment"
	const k = 1
	k, i := 1, 2 // ERROR UnassignableOperand "cannot assign to k"
	j, l := 1 // ERROR WrongAssignCount "assignment mismatch: 2 variables but 1 value"
	_, _, _, _, _, _, _, _, _, _ = a, b, c, d, e, g, h, i, j, l
}
