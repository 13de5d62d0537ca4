// The left side of an assignment is a variable, and the counts agree.
package p

func none()           {}
func two() (int, int) { return 1, 2 }

const c = 1

func f(a, b int, m map[int]struct{ x int }, s string, ch chan int, x any, ok bool) {
	a, b = two()
	a, ok = <-ch
	a, ok = x.(int)
	_, ok = m[0]
	a, b = m[0].x // ERROR WrongAssignCount "assignment mismatch: 2 variables but 1 value"
	a, b = <-ch // ERROR IncompatibleAssign "cannot use <-ch (untyped bool value) as int value in assignment"
	a = two() // ERROR WrongAssignCount "assignment mismatch: 1 variable but two returns 2 values"
	a, b = 1 // ERROR WrongAssignCount "assignment mismatch: 2 variables but 1 value"
	a = 1, 2 // ERROR WrongAssignCount "assignment mismatch: 1 variable but 2 values"
	a, b, _ = two() // ERROR WrongAssignCount "assignment mismatch: 3 variables but two returns 2 values"
	a = none() // ERROR TooManyValues "none() (no value) used as value"
	a, b = two(), 1 // ERROR TooManyValues "multiple-value two() (value of type (int, int)) in single-value context"
	c = 2 // ERROR UnassignableOperand "cannot assign to c (neither addressable nor a map index expression)"
	s[0] = 'a' // ERROR UnassignableOperand "cannot assign to s[0] (neither addressable nor a map index expression)"
	m[0].x = 1 // ERROR UnaddressableFieldAssign "cannot assign to struct field m[0].x in map"
	none = nil // ERROR UnassignableOperand "cannot assign to none (neither addressable nor a map index expression)"
	_ += 1 // ERROR InvalidBlank "cannot use _ as value or type"
	a, s = two() // ERROR IncompatibleAssign "cannot use two() (value of type int) as string value in assignment"
}

var _, _ = 1 // ERROR WrongAssignCount "assignment mismatch: 2 variables but 1 value"
var _, _, _ = two() // ERROR WrongAssignCount "assignment mismatch: 3 variables but two returns 2 values"
var _ = 1, 2 // ERROR WrongAssignCount "extra init expr 2"
var _, _, _ = 1, 2 // ERROR WrongAssignCount "missing init expr for _"
var _ = none() // ERROR TooManyValues "none() (no value) used as value"
