// Some operations need one underlying type for the whole type set.
package p

func f[C chan int | <-chan int | chan<- int, Y func() bool | func(int) bool, S []int | []string, A any](c C, it func(Y), s S, a A) {
	for range c { // ERROR InvalidRangeExpr "receive from send-only channel chan<- int"
	}
	for range it { // ERROR InvalidRangeExpr "func must be func(yield func(...) bool): in yield type, func() bool and func(int) bool have different underlying types"
	}
	for range s { // ERROR InvalidRangeExpr "[]int and []string have different underlying types"
	}
	for range a { // ERROR InvalidRangeExpr "cannot range over a (variable of type A constrained by any): no specific type"
	}
	_ = make(C) // ERROR InvalidMake "cannot make C: channels <-chan int and chan<- int have conflicting directions"
	_ = []S{{}} // ERROR InvalidLit "invalid composite literal element type S (no common underlying type)"
	_ = []A{{}} // ERROR InvalidLit "invalid composite literal element type A (no common underlying type)"
}

func g[P *struct{ x int }, M ~map[string]P, I ~int8](m M, i I) {
	m = M{"a": {1}}
	_ = m["a"].x // ERROR MissingFieldOrMethod "m["a"].x undefined (type P has no field or method x)"
	for n := range i {
		i = n
	}
}
