// A typed constant that is no integer can be the count of a constant shift only.
package p

const count float64 = 3

const _ = 1 << count

func f(x int) int { return x << count } // ERROR InvalidShiftCount "invalid operation: x << 3 (shift count type float64, must be integer)"
