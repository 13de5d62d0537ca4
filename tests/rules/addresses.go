// Only variables and composite literals have addresses.
package p

func g() int { return 0 }

func f(i int, p *int, m map[int]int, s []int, a [1]int) {
	_, _, _, _ = &i, &*p, &s[0], &a[0]
	_ = &([]int{})
	_ = &1 // ERROR UnaddressableOperand "invalid operation: cannot take address of 1 (untyped int constant)"
	_ = &g() // ERROR UnaddressableOperand "invalid operation: cannot take address of g() (value of type int)"
	_ = &m[0] // ERROR UnaddressableOperand "cannot take address of m[0] (map index expression of type int)"
	_ = &g // ERROR UnaddressableOperand "invalid operation: cannot take address of g (value of type func() int)"
	_ = &"a"[0] // ERROR UnaddressableOperand "invalid operation: cannot take address of "a"[0] (value of type byte)"
	_ = *i // ERROR InvalidIndirection "invalid operation: cannot indirect i (variable of type int)"
	_ = *nil // ERROR InvalidIndirection "invalid operation: cannot indirect nil"
}

func h[P *int | *string, Q ~*int](p P, q Q) {
	_ = *p // ERROR InvalidIndirection "pointers of p (variable of type P constrained by *int | *string) must have identical base types"
	_ = *q + 1
}
