// A value can be assigned where the types agree closely enough.
package p

type ints []int
type other []int
type pipe chan int
type source <-chan int

func f(i ints, s []int, p pipe, c chan int, r <-chan int, x any) {
	var _ ints = s
	var _ []int = i
	var _ other = i // ERROR IncompatibleAssign "as other value in variable declaration"
	var _ source = c
	var _ source = p // ERROR InvalidChanAssign "as source value in variable declaration"
	var _ chan int = r // ERROR IncompatibleAssign "as chan int value in variable declaration"
	var _ int = x // ERROR IncompatibleAssign "as int value in variable declaration: need type assertion"
	var _ int = nil // ERROR IncompatibleAssign "cannot use nil as int value in variable declaration"
	var _ = nil // ERROR UntypedNilUse "use of untyped nil in variable declaration"
	_ = nil // ERROR UntypedNilUse "use of untyped nil in assignment to _ identifier"
	var _ struct {
		a int "tag"
	} = struct{ a int }{} // ERROR IncompatibleAssign "as struct{a int "tag"} value in variable declaration"
	var _ func(...int) = func([]int) {} // ERROR IncompatibleAssign "as func(...int) value in variable declaration"
	var _ []byte = []uint8{}
}

func g[S ~[]int, M []int | []string, A any](s S, m M, a A) {
	s = []int{}
	s = ints{} // ERROR IncompatibleAssign "cannot use ints{} (value of slice type ints) as S value in assignment"
	var _ []int = s
	m = []int{} // ERROR IncompatibleAssign "as M value in assignment: cannot assign []int to []string (in M)"
	var _ []int = m // ERROR IncompatibleAssign "as []int value in variable declaration: cannot assign []string (in M) to []int"
	a = nil // ERROR IncompatibleAssign "cannot use nil as A value in assignment"
	a = 1 // ERROR IncompatibleAssign "cannot use 1 (untyped int constant) as A value in assignment"
	var _ any = a
	var _ int = a // ERROR IncompatibleAssign "as int value in variable declaration"
}
