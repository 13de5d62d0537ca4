// with go=1.15

// An embed directive needs Go 1.16.
package p

import _ "embed"

//go:embed go.mod
// ERROR InvalidEmbed "go:embed requires go1.16 or later"

var text string
