// A variable cannot wait for itself, even through functions.
package p

var a = b // ERROR InvalidInitCycle "initialization cycle for a"
var b = a
var early = late + 1
var late = 42
var self int = self // ERROR InvalidInitCycle "initialization cycle: self refers to itself"

const c = d // ERROR InvalidInitCycle "initialization cycle for c"
const d = c

var viaFunc = get() // ERROR InvalidInitCycle "initialization cycle for viaFunc"

func get() int { return viaFunc }

type T struct{}

func (T) m() int { return viaMethod }

var viaMethod = T.m(T{}) // ERROR InvalidInitCycle "initialization cycle for viaMethod"
var viaInterface = interface{ n() int }(T{}).n()

func (T) n() int { return viaInterface }

var viaClosure func() = func() { viaClosure() } // ERROR InvalidInitCycle "initialization cycle: viaClosure refers to itself"

func even() { odd() }
func odd()  { even() }

var _ = even
var x, y = pair() // ERROR InvalidInitCycle "initialization cycle for y"

func pair() (int, int) { return y, 0 }
