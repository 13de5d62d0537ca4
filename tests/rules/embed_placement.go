// An embed directive applies to one package-level variable without a value.
package p

import _ "embed"

//go:embed go.mod
var good string

//go:embed go.mod
// ERROR InvalidEmbed "go:embed cannot apply to multiple vars"
var a, b string

//go:embed go.mod
// ERROR InvalidEmbed "go:embed cannot apply to var with initializer"
var initialized = ""

func f() {
	//go:embed go.mod
	// ERROR InvalidEmbed "go:embed cannot apply to var inside func"
	var local string
	_ = local
}
