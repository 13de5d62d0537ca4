// A message says what kind of thing an operand is.
package p

type Alias = []int
type Defined func()

func f[P ~int](m map[int]int, c chan int, x any, a Alias, d Defined, p P) {
	var _ string = m[0]                                               // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = <-c                                                // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = x.(int)                                            // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = a                                                  // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = d                                                  // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = p                                                  // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = (*int)(nil)                                        // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = x == nil                                           // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = 1 << 100                                           // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = 1.0 / 3                                            // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = func(a, b int, c ...string) (err error) { return } // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = struct {                                           // ERROR IncompatibleAssign "as string value in variable declaration"
		a int "tag"
		error
	}{}
	var _ string = make(chan (<-chan int)) // ERROR IncompatibleAssign "as string value in variable declaration"
	var _ string = []interface {           // ERROR IncompatibleAssign "as string value in variable declaration"
		M()
		error
	}{}
	var _ int = "a long string constant, which messages cut short after some seventy characters" // ERROR IncompatibleAssign "as int value in variable declaration"
}
