// An array can get too large from the keys of its literal.
package p

var sink any

func f() { sink = &[...]int{1 << 62: 1} } // ERROR TypeTooLarge "larger than address space"
