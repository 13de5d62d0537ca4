// A directive stands before what it can apply to.
package p

//go:noinline
// ERROR MisplacedDirective "misplaced compiler directive"
var v int

//go:noescape
func withBody() {} // ERROR MisplacedDirective "can only use //go:noescape with external func implementations"
func withoutBody() // ERROR MissingBody "missing function body"

//go:linkname withBody other.name
// ERROR MisplacedDirective "//go:linkname only allowed in Go files that import "unsafe""
