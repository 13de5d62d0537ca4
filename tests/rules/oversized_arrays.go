// An array must fit in the address space.
package p

type Huge [1 << 50]byte // ERROR TypeTooLarge "type [1125899906842624]byte larger than address space"
