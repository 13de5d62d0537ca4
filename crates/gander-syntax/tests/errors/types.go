package p

type _ struct {
	(T)
	//~ 2: syntax error: cannot parenthesize embedded type
	*(T)
	//~ 3: syntax error: cannot parenthesize embedded type
	1
	//~ 2: syntax error: unexpected literal 1, expected field name or embedded type
	a, b
	//~ 6: syntax error: unexpected newline, expected type
	c int d
	//~ 8: syntax error: unexpected name d in struct type; possibly missing semicolon or newline or }
}

type _ interface {
	m[P any]()
	//~ 3: interface method must have no type parameters
	n[]()
	//~ 4: empty type parameter list
	T[]
	//~ 4: empty type argument list
	int | 1
	//~ 8: syntax error: unexpected literal 1, expected ~ term or type
}

type _ chan
type _ map[int]
//~ 1: syntax error: missing channel element type
type _ T[]
//~ 10: syntax error: unexpected ], expected type argument list
type _ func[P any]()
//~ 12: syntax error: function type must have no type parameters
type _ <-int
//~ 10: syntax error: unexpected name int, expected keyword chan

var _ = <-<-chan int
//~ 21: syntax error: unexpected <-, expected chan
var _ = <-chan<- int
//~ 21: syntax error: unexpected int, expected chan
