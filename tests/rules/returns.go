// A return statement gives each result a value.
package p

func two() (int, string)                { return 1, "" }
func forwarded() (any, any)             { return two() }
func named() (a int, _ string)          { return }
func bare() int                         { return } // ERROR WrongResultCount "not enough return values"
func none()                             { return 1 } // ERROR WrongResultCount "too many return values"
func few() (int, string)                { return 1 } // ERROR WrongResultCount "not enough return values"
func many() int                         { return 1, "a" } // ERROR WrongResultCount "too many return values"
func spread() int                       { return two() } // ERROR WrongResultCount "too many return values"
func wrong() (string, int)              { return two() } // ERROR IncompatibleAssign "as string value in return statement" // ERROR IncompatibleAssign "as int value in return statement"
func commaOk(m map[int]int) (int, bool) { return m[0] } // ERROR WrongResultCount "not enough return values"
func nothing() int                      { return none() } // ERROR TooManyValues "none() (no value) used as value"

func shadowed() (a int) {
	{
		a := "inner"
		_ = a
		return // ERROR OutOfScopeResult "result parameter a not in scope at return"
	}
}

func twice() (a int, a bool) { // ERROR DuplicateDecl "a redeclared"
	return // ERROR OutOfScopeResult "result parameter a not in scope at return"
}
