// A linkname names a function or variable, once.
package p

import _ "unsafe"

//go:linkname supplied other.supplied
func supplied()

//go:linkname supplied other.again
// ERROR MisplacedDirective "duplicate //go:linkname for supplied"

//go:linkname missing other.missing
// ERROR MisplacedDirective "//go:linkname must refer to declared function or variable"

//go:linkname instance other.generic[int]
// ERROR MisplacedDirective "//go:linkname reference of an instantiation is not allowed"
func instance() {}
