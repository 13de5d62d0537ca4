// Generic code is laid out for each instance, and a local type where it is used.
package p

var sink any

type Queue[P any] struct{ c chan P } // ERROR TypeTooLarge "channel element type too large"

var small Queue[int]
var wide Queue[[1 << 16]byte]

func inner[P any]() { sink = make(chan P) } // ERROR TypeTooLarge "channel element type too large"
func outer[P any]() { inner[[4]P]() }

var _, _ = outer[int], outer[[1 << 15]byte]

func local() {
	type Huge [1 << 50]byte // ERROR TypeTooLarge "larger than address space"
	sink = (*Huge)(nil)
}

func literal() { sink = []int{1 << 50: 1} } // ERROR TypeTooLarge "larger than address space"
