// with target=wasip1/wasm

// An exported function needs a name of its own, and few parameters.
package p

//go:wasmexport same
func first() {}

//go:wasmexport same
func second() {} // ERROR MisplacedDirective "symbol same redeclared"

//go:wasmexport many
func many(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q int64) {} // ERROR MisplacedDirective "argument too large"

//go:wasmexport unused
func unused[T any](int) {}
