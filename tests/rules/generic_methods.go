// with lang=1.27

// From Go 1.27, a method can have type parameters.
package p

type List[E any] []E

func (l List[E]) Map[R any](f func(E) R) List[R] { return nil }
func (l List[E]) Clash[E any]() {} // ERROR DuplicateDecl "E redeclared in this block"
func length(string) int { return 0 }

var names List[string]
var _ List[int] = names.Map(length)
var _ func(func(string) bool) List[bool] = names.Map[bool]
var _ func(List[string], func(string) int) List[int] = List[string].Map
var _ = names.Map // ERROR WrongTypeArgCount "cannot use generic function names.Map without instantiation"
var _ = names.Map(1) // ERROR CannotInferTypeArgs "in call to names.Map, cannot infer R"
var _ = names.Map[int, int] // ERROR WrongTypeArgCount "got 2 type arguments but want 1"
var _ interface{ Map(func(string) int) List[int] } = names // ERROR InvalidIfaceAssign "List[string] does not implement interface{Map(func(string) int) List[int]} (wrong type for method Map)"
