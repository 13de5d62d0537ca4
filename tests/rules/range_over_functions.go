// An iterator takes one yield function, which returns bool.
package p

type flag bool

func zero(func() bool)             {}
func pairs(func(int, string) bool) {}
func generic[P any](func(P) bool)  {}

func f() {
	for range zero {
	}
	for i, s := range pairs {
		pairs(func(a int, b string) bool { return a == i && b == s })
	}
	for i := range generic[int] {
		var _ int = i
	}
	for i := range zero { // ERROR InvalidIterVar "range over zero (value of type func(func() bool)) permits no iteration variables"
		_ = i
	}
	for a, b := range generic[int] { // ERROR InvalidIterVar "range over generic[int] (value of type func(func(int) bool)) permits only one iteration variable"
		_, _ = a, b
	}
	for range generic { // ERROR WrongTypeArgCount "cannot use generic function generic without instantiation"
	}
	for range f { // ERROR InvalidRangeExpr "func must be func(yield func(...) bool): wrong argument count"
	}
	for range func(int) {} { // ERROR InvalidRangeExpr "func must be func(yield func(...) bool): argument is not func"
	}
	for range func(func() bool) int { return 0 } { // ERROR InvalidRangeExpr "func must be func(yield func(...) bool): unexpected results"
	}
	for range func(func()) {} { // ERROR InvalidRangeExpr "func must be func(yield func(...) bool): yield func does not return bool"
	}
	for range func(func() flag) {} { // ERROR InvalidRangeExpr "func must be func(yield func(...) bool): yield func returns user-defined boolean, not bool"
	}
	for range func(func(int, int, int) bool) {} { // ERROR InvalidRangeExpr "func must be func(yield func(...) bool): yield func has too many parameters"
	}
}
