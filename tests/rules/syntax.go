// After an error of grammar, types are not checked.
package p

var _ int = "not reported"

func f() {
	if x := 1 {} // ERROR Syntax "syntax error: cannot use x := 1 as value"
	_ = []int{1, 2 // ERROR Syntax "unexpected newline in composite literal; possibly missing comma or }"
	}
}
