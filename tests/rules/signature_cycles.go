// A function's signature may take the size of a variable that holds the function.
package p

import "unsafe"

func f([unsafe.Sizeof(v)]byte) {}

var v = f

func _() {
	v([8]byte{})
	v() // ERROR WrongArgCount "not enough arguments in call to v"
}

var w = g // ERROR InvalidDeclCycle "invalid cycle in declaration of w"

func g([unsafe.Sizeof(w)]byte) {}
