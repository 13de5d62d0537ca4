// The keys of array, slice and map literals are distinct.
package p

var n int

type point struct{ x, y int }

var _ [6]int = [...]int{1, 4: 2, 3}
var _ = map[point][]*point{{1, 2}: {{3, 4}, nil}}
var _ = [1]int{1, 2} // ERROR OversizeArrayLit "index 1 is out of bounds (>= 1)"
var _ = [1]int{1: 1} // ERROR InvalidIndex "invalid argument: index 1 out of bounds [0:1]"
var _ = []int{1, 0: 2} // ERROR DuplicateLitKey "duplicate index 0 in array or slice literal"
var _ = []int{n: 1} // ERROR InvalidLitIndex "index n must be integer constant"
var _ = []int{-1: 1} // ERROR InvalidIndex "invalid argument: index -1 (constant of type int) must not be negative"
var _ = []int{"a": 1} // ERROR InvalidConstVal "cannot convert "a" (untyped string constant) to type int"
var _ = []int{""} // ERROR IncompatibleAssign "as int value in array or slice literal"
var _ = []int{{}} // ERROR InvalidLit "invalid composite literal element type int"
var _ = map[int]int{1} // ERROR MissingLitKey "missing key in map literal"
var _ = map[int]int{1: 1, 1.0: 2} // ERROR DuplicateLitKey "duplicate key 1 in map literal"
var _ = map[string]int{"a": 1, "\x61": 2} // ERROR DuplicateLitKey "duplicate key "a" in map literal"
var _ = map[any]int{1: 1, 1.0: 2, int8(1): 3}
var _ = map[any]int{byte(1): 1, uint8(1): 2} // ERROR DuplicateLitKey "duplicate key 1 in map literal"
var _ = map[bool]int{true: 1, 1 < 2: 2} // ERROR DuplicateLitKey "duplicate key true in map literal"
var _ = map[float32]int{1: 1, 1.00000001: 2} // ERROR DuplicateLitKey "duplicate key 1 in map literal"
var _ = map[int]int{n: 1, n: 2}
var _ = int{} // ERROR InvalidLit "invalid composite literal type int"

func f[S ~[]int, M []int | [1]int]() {
	_ = S{1}
	_ = M{1} // ERROR InvalidLit "invalid composite literal type M (no common underlying type)"
}
