// A constraint that names its own type is the cause of the error, though the message spells it as invalid.
package p

type List[T List] []T // ERROR WrongTypeArgCount "cannot use generic type List[T invalid type] without instantiation"

var _ int = "" // ERROR IncompatibleAssign "as int value in variable declaration"
