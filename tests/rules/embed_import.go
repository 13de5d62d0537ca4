// An embed directive needs package embed.
package p

//go:embed go.mod
// ERROR InvalidEmbed "go:embed requires import "embed" (or import _ "embed", if package is not used)"

var text string
