// Generic code cannot need ever larger instances of itself.
package p

func same[P any]() { same[P](); same[int]() }
func ping[P any]() { pong[[]P]() }
func pong[Q any]() { ping[Q]() } // ERROR InvalidInstanceCycle "instantiation cycle:"
