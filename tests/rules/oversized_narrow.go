// with target=linux/386

// The size of a type has to fit in an int, though the address space is twice as large.
package p

var fits *[1<<29 - 1]*byte
var large *[1 << 29]*byte // ERROR TypeTooLarge "type [536870912]*byte too large"

func unused[T *[1 << 29]int32]() {}
