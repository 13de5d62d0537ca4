// with go=1.20
// A generic function that is passed to another needs its type arguments, or constraints that give them.
package p

func first[S ~[]E, E any](S) {}
func take(any, int)          {}

func f() {
	take(first[[]int], 0)
	take(first, 0)          // ERROR UnsupportedFeature "implicitly instantiated function as argument requires go1.21" // ERROR CannotInferTypeArgs "cannot infer S"
	take(first[missing], "") // ERROR UnsupportedFeature "implicitly instantiated function as argument requires go1.21" // ERROR UndeclaredName "undefined: missing"
	take(first[missing](nil), 0) // ERROR UnsupportedFeature "implicitly instantiated function as argument requires go1.21" // ERROR UndeclaredName "undefined: missing"
	take(first[int], 0)     // ERROR UnsupportedFeature "implicitly instantiated function as argument requires go1.21" // ERROR CannotInferTypeArgs "S (type int) does not satisfy ~[]E"
}
