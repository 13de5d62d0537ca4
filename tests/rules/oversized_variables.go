// A package-level variable must fit in an object file.
package p

var Huge [1 << 31]byte // ERROR TypeTooLarge "m.Huge: symbol too large (2147483648 bytes > 2000000000 bytes)"
