// The length of an array is constant unless finding it has an effect.
package p

var a [3]int
var c chan [3]int

func array() [3]int { return a }

const _, _, _ = len(a), cap(&a), len("abc")
const _ = len([1]func(){func() { array() }})
const _ = len(array()) // ERROR InvalidConstInit "len(array()) (value of type int) is not constant"
const _ = len(<-c) // ERROR InvalidConstInit "len(<-c) (value of type int) is not constant"
const _ = len([]int{}) // ERROR InvalidConstInit "len([]int{}) (value of type int) is not constant"
const _ = len([1]int{len(a)})

var _ = len(1) // ERROR InvalidLen "invalid argument: 1 (untyped int constant) for built-in len"
var _ = len(nil) // ERROR InvalidLen "invalid argument: nil for built-in len"
var _ = cap("a") // ERROR InvalidCap "invalid argument: "a" (untyped string constant) for built-in cap"
var _ = cap(map[int]int{}) // ERROR InvalidCap "map[int]int{} (value of type map[int]int) for built-in cap"
var _ = len(a, a) // ERROR WrongArgCount "too many arguments for len(a, a) (expected 1, found 2)"

func f[A [3]int, X []int | int](a A, x X) {
	const _ = len(a) // ERROR InvalidConstInit "len(a) (value of type int) is not constant"
	_ = len(x) // ERROR InvalidLen "x (variable of type X constrained by []int | int) for built-in len"
}
