// A local variable must be used, and assigning to it is no use.
package p

var global int

func f(param int, x any) {
	a := 1 // ERROR UnusedVar "declared and not used: a"
	var b, c int // ERROR UnusedVar "declared and not used: b"
	b = c
	d := 0
	d++
	e := 0 // ERROR UnusedVar "declared and not used: e"
	func() { e = 1 }()
	var s struct{ f int }
	s.f = 1
	for i, v := range "" { // ERROR UnusedVar "declared and not used: i"
		_ = v
	}
	switch y := x.(type) { // ERROR UnusedVar "y declared and not used"
	case int:
	}
	switch y := x.(type) {
	case int:
	case string:
		_ = y
	}
	var g int // ERROR UnusedVar "declared and not used: g"
	(g) = 1
	const unused = 1
}
