// The compiler lays out no types for code that constant conditions make dead.
package p

const debug = false

var sink any

func live() { if debug { println() }; sink = make(chan [1 << 17]byte) } // ERROR TypeTooLarge "channel element type too large"

func skipped() {
	if debug {
		sink = make(chan [1 << 18]byte)
	}
}

func dead() {
	if !debug {
		return
	}
	sink = make(chan [1 << 19]byte)
}

func chosen() { // ERROR TypeTooLarge "channel element type too large"
	if debug {
		return
	} else if !debug {
		sink = make(chan [1 << 20]byte)
	} else {
		sink = make(chan [1 << 21]byte)
	}
}

func left() {
	panic(sink)
	sink = make(chan [1 << 22]byte)
}
