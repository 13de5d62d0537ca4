// with target=wasip1/wasm

// The receiver of an imported method counts as a parameter.
package p

type T int

//go:wasmimport host method
func (T) method() // ERROR MisplacedDirective "unsupported parameter type T"
