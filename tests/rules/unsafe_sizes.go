// Sizes and offsets are constants, unless a type parameter decides them.
package p

import "unsafe"

type Inner struct {
	a byte
	b int64
}
type Far struct{ c int }
type T struct {
	x byte
	Inner
	*Far
	end struct{}
}

func (T) method() {}

var t T
var _ [unsafe.Sizeof(t)]int = [40]int{}
var _ [unsafe.Alignof(t)]int = [8]int{}
var _ [unsafe.Offsetof(t.b)]int = [16]int{}
var _ = unsafe.Offsetof(t) // ERROR BadOffsetofSyntax "invalid argument: t is not a selector expression"
var _ = unsafe.Offsetof(t.c) // ERROR InvalidOffsetof "invalid argument: field c is embedded via a pointer in T"
var _ = unsafe.Offsetof(t.method) // ERROR InvalidOffsetof "invalid argument: t.method is a method value"
var _ = unsafe.Offsetof(t.missing) // ERROR MissingFieldOrMethod "invalid argument: T has no single field missing"
var _ = unsafe.Sizeof(int) // ERROR NotAnExpr "int (type) is not an expression"
var _ = unsafe.Sizeof(nil) // ERROR UntypedNilUse "use of untyped nil in argument to unsafe.Sizeof"
var _ = unsafe.Sizeof([1 << 62]int64{}) // ERROR TypeTooLarge "[1 << 62]int64{} (value of type [4611686018427387904]int64) is too large"

func f[P any](p P) {
	const _ = unsafe.Sizeof(&p)
	const _ = unsafe.Sizeof(p) // ERROR InvalidConstInit "unsafe.Sizeof(p) (value of type uintptr) is not constant"
}
