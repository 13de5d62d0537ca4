//go:build go1.21

// A build constraint sets the language version of its file.
package p

var _ = min(1, 2)

func f() {
	for range 1 { // ERROR InvalidRangeExpr "requires go1.22 or later (file declares //go:build go1.21)"
	}
}
