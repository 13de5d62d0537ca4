// An import must be used, under a name of its own.
package p

import (
	"os" // ERROR UnusedImport ""os" imported and not used"
	str "strings" // ERROR UnusedImport ""strings" imported as str and not used"
	_ "bytes"
	. "sort" // ERROR UnusedImport ""sort" imported and not used"
	. "unicode/utf8"
	"math/rand"
	"crypto/rand" // ERROR DuplicateDecl "rand redeclared in this block" // ERROR UnusedImport ""crypto/rand" imported and not used"
	init "io" // ERROR InvalidInitDecl "cannot import package as init - init must be a func"
)

var _ = RuneLen(0)
var _ = rand.Int

func ValidRune() {} // ERROR DuplicateDecl "ValidRune already declared through dot-import of package utf8 ("unicode/utf8")"
