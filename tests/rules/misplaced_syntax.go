// Some forms parse anywhere, and have a meaning in few places.
package p

func a(...int, string) {} // ERROR Syntax "can only use ... with final parameter"
func b(x, y ...int) {} // ERROR Syntax "can only use ... with final parameter"
func c() (...int) // ERROR Syntax "invalid use of ..."
func d[P any]() // ERROR BadDecl "generic function is missing function body"

var _ = 0x // ERROR Syntax "hexadecimal literal has no digits"
var _ = 'ab' // ERROR Syntax "more than one character in rune literal"
var _ = "\z" // ERROR Syntax "unknown escape"
