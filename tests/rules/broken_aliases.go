// An alias of the invalid type has no instances.
package p

type List[P any] = missing[P] // ERROR UndeclaredName "undefined: missing"
type Lists[P any] = List[P]   // ERROR WrongTypeArgCount "cannot use generic type List[P any] without instantiation"
type Plain = missing          // ERROR UndeclaredName "undefined: missing"

func each[P any](func(P)) {}

func f(list List[unseen]) { // ERROR WrongTypeArgCount "cannot use generic type List[P any] without instantiation"
	each(list)
	_ = Lists[int]{}   // ERROR WrongTypeArgCount "cannot use generic type Lists[P any] without instantiation"
	_ = List[int](nil) // ERROR WrongTypeArgCount "cannot use generic type List[P any] without instantiation"
	each[Plain](0)
	var _ Plain[int]
	_ = Plain[int](nil)
}

// One that is still being declared is not broken.
type Link[P any] = *Node[P]
type Node[P any] struct{ next Link[P] }
