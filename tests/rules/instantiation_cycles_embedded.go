// An embedded interface passes a type parameter on only through its methods.
package p

type Plain[T any] interface{ M() }

func f[T any]() { f[interface{ Plain[T] }]() }

var _ = f[int]
