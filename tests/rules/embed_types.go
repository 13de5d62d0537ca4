// An embedded file is a string or bytes; several need a file system.
package p

import "embed"

//go:embed go.mod *.go
var files embed.FS

//go:embed go.mod *.go
var several string // ERROR InvalidEmbed "invalid go:embed: multiple files for type string"

//go:embed go.mod
var number int // ERROR InvalidEmbed "go:embed cannot apply to var of type int"

//go:embed go.mod
var _ bool // ERROR InvalidEmbed "go:embed cannot apply to var of type bool"
