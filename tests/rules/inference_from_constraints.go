// Type arguments follow from constraints and their methods.
package p

type Node[E any] interface{ Edges() []E }
type Edge[N any] interface{ Ends() (N, N) }
type City struct{}
type Road struct{}

func (City) Edges() []Road                          { return nil }
func (Road) Ends() (a, b City)                      { return }
func shortest[N Node[E], E Edge[N]](from, to N) []E { return nil }

var _ []Road = shortest(City{}, City{})
var _ = shortest(1, 2) // ERROR CannotInferTypeArgs "in call to shortest, cannot infer E"
var _ = shortest(Road{}, Road{}) // ERROR CannotInferTypeArgs "in call to shortest, N (type Road) does not satisfy Node[E] (missing method Edges)"

func pointer[T any, P interface{ *T }]() P { return nil }

var _ *int = pointer[int]()

func edges[E any](Node[E]) (e E) { return }

var _ Road = edges(City{})
var _ = edges(Road{}) // ERROR CannotInferTypeArgs "in call to edges, type Road of Road{} does not match Node[E] (cannot infer E)"

func circular[P []Q, Q []P]()      {}
func f()                           { circular() } // ERROR CannotInferTypeArgs "in call to circular, cannot infer P"
func recursive[P, Q any](p P, q Q) { recursive(q, p) }
