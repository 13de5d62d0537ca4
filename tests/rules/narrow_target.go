// with target=linux/386

// On a 32-bit target, int is narrower and words are smaller.
package p

import (
	"sync/atomic"
	"unsafe"
)

var _ int = 1<<31 - 1
var _ int = 1 << 31 // ERROR NumericOverflow "as int value in variable declaration (overflows)"
var _ uintptr = 1 << 32 // ERROR NumericOverflow "as uintptr value in variable declaration (overflows)"
var _ [unsafe.Sizeof(struct {
	a byte
	b int64
}{})]int = [12]int{}
var _ [unsafe.Alignof(atomic.Int64{})]int = [8]int{}
var _ [1 << 31]byte // ERROR InvalidArrayLen "invalid array length 1 << 31 (untyped int constant 2147483648)"
