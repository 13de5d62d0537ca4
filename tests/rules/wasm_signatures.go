// with target=wasip1/wasm

// Only numbers and pointers to plain memory cross the border of a WebAssembly module.
package p

//go:wasmimport host good
func good(int32, *[2]uint8, string) float64

//go:wasmimport host parameter
func parameter(int) // ERROR MisplacedDirective "go:wasmimport: unsupported parameter type int"

//go:wasmimport host result
func result() string // ERROR MisplacedDirective "go:wasmimport: unsupported result type string"

//go:wasmimport host results
func results() (int32, int32) // ERROR MisplacedDirective "go:wasmimport: too many return values"
