// To the compiler, constants whose declarations are in error are equal as keys.
package p

const (
	a int = missing // ERROR UndeclaredName "undefined: missing"
	b int = absent  // ERROR UndeclaredName "undefined: absent"
)

var _ = map[int]bool{
	a: true,
	b: true, // ERROR DuplicateLitKey "duplicate key unknown in map literal"
}
