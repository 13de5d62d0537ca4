// A type must fit in memory, and a channel's element in 64 kB.
package p

type Fits chan [1<<16 - 1]byte
type Wide chan [1 << 16]byte // ERROR TypeTooLarge "channel element type too large (>64kB)"
