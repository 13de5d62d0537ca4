// A type argument satisfies its constraint.
package p

type MyInt int
type Stringer interface{ String() string }
type Adder[A Adder[A]] interface{ Add(A) A }

func (MyInt) Add(MyInt) MyInt { return 0 }
func exact[P int | string]()  {}
func approximate[P ~int]()    {}
func equal[P comparable]()    {}
func printable[P Stringer]()  {}
func impossible[P interface {
	int
	string
}]() {}
func narrowed[P interface {
	int | string
	string | bool
}]() {}

var _ Adder[MyInt]
var _ Adder[int] // ERROR InvalidTypeArg "int does not satisfy Adder[int] (missing method Add)"
var _, _, _ = exact[int], approximate[MyInt], equal[any]
var _ = exact[MyInt] // ERROR InvalidTypeArg "MyInt does not satisfy int | string (possibly missing ~ for int in int | string)"
var _ = exact[bool] // ERROR InvalidTypeArg "bool does not satisfy int | string (bool missing in int | string)"
var _ = approximate[string] // ERROR InvalidTypeArg "string does not satisfy ~int (string missing in ~int)"
var _ = equal[[]int] // ERROR InvalidTypeArg "[]int does not satisfy comparable"
var _ = equal[struct{ f func() }] // ERROR InvalidTypeArg "struct{f func()} does not satisfy comparable"
var _ = printable[int] // ERROR InvalidTypeArg "int does not satisfy Stringer (missing method String)"
var _ = printable[*Stringer] // ERROR InvalidTypeArg "*Stringer does not satisfy Stringer (type *Stringer is pointer to interface, not interface)"
var _ = impossible[int] // ERROR InvalidTypeArg "cannot satisfy interface{int; string} (empty type set)"
var _ = narrowed[int] // ERROR InvalidTypeArg "int does not satisfy interface{int | string; string | bool} (interface{int | string; string | bool} mentions int, but int is not in the type set of interface{int | string; string | bool})"
var _ = exact[any] // ERROR InvalidTypeArg "any does not satisfy int | string"

func f[A any, I int, N int | bool]() {
	exact[I]()
	exact[N]() // ERROR InvalidTypeArg "N does not satisfy int | string"
	equal[A]() // ERROR InvalidTypeArg "A does not satisfy comparable"
	equal[N]()
}
