// print cannot show structs and arrays.
package p

func F(s [1]int) { println(s) } // ERROR InvalidCall "illegal types for operand: print"
