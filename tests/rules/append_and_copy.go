// append and copy work on slices, and take bytes from strings.
package p

func two() ([]int, int) { return nil, 0 }

func f(s []int, b []byte, i int) {
	s = append(append(s, 1, 2), s...)
	s = append(two())
	b = append(b, "a"...)
	copy(b, "a")
	_ = append() // ERROR WrongArgCount "not enough arguments for append() (expected 1, found 0)"
	_ = append(nil, 1) // ERROR InvalidAppend "invalid append: argument must be a slice; have untyped nil"
	_ = append(i, 1) // ERROR InvalidAppend "invalid append: argument must be a slice; have i (variable of type int)"
	_ = append(s, "") // ERROR IncompatibleAssign "as int value in argument to append"
	_ = append(s, "a"...) // ERROR IncompatibleAssign "as []int value in argument to append"
	_ = append(s, 1, s...) // ERROR WrongArgCount "too many arguments in call to append"
	_ = append(s...) // ERROR WrongArgCount "not enough arguments in call to append"
	append(s, 1) // ERROR UnusedExpr "append(s, 1) (value of type []int) is not used"
	copy(s, b) // ERROR InvalidCopy "arguments s (variable of type []int) and b (variable of type []byte) have different element types int and byte"
	copy(s, "a") // ERROR InvalidCopy "arguments s (variable of type []int) and "a" (untyped string constant) have different element types int and byte"
	copy(i, s) // ERROR InvalidCopy "invalid copy: argument must be a slice; have i (variable of type int)"
	copy(s, nil) // ERROR InvalidCopy "invalid copy: argument must be a slice; have untyped nil"
	copy(s) // ERROR WrongArgCount "not enough arguments for copy(s) (expected 2, found 1)"
	copy(s, s...) // ERROR InvalidDotDotDot "invalid operation: invalid use of ... with built-in copy"
}

func g[E []int | []string, B string | []byte](e E, b B) {
	_ = append([]byte{}, b...)
	_ = append(e) // ERROR InvalidAppend "mismatched slice element types int and string in e (variable of type E constrained by []int | []string)"
	copy(e, e) // ERROR InvalidCopy "mismatched slice element types int and string in e (variable of type E constrained by []int | []string)"
}
