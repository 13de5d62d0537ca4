// A local type differs in each instance of its function.
package p

func f[P any]() { // ERROR InvalidInstanceCycle "instantiation cycle:"
	type local int
	f[local]()
}
