// What is ranged over decides the iteration variables.
package p

func f(s []string, p *[2]int, m map[string]bool, c chan int, out chan<- int, u uint8, x float64, i int) {
	for i, v := range s { var _, _ = s[i], v + "" }
	for _, r := range "a" { var _ rune = r }
	for k, v := range m { m[k] = v }
	for i, i = range p {}
	for n := range u { u = n }
	for u = range 10 {}
	for u = range 300 {} // ERROR NumericOverflow "as uint8 value in range clause (overflows)"
	for x = range 10 {} // ERROR InvalidRangeExpr "cannot use iteration variable of type float64"
	for i = range m {} // ERROR IncompatibleAssign "cannot use i (value of type string) as int value in assignment"
	for _, v := range c { _ = v } // ERROR InvalidIterVar "range over c (variable of type chan int) permits only one iteration variable"
	for _, v := range 10 { _ = v } // ERROR InvalidIterVar "range over 10 (untyped int constant) permits only one iteration variable"
	for a, b, c := range s { _, _ = a, b } // ERROR InvalidIterVar "range clause permits at most two iteration variables"
	for range out {} // ERROR InvalidRangeExpr "receive from send-only channel chan<- int"
	for range x {} // ERROR InvalidRangeExpr "cannot range over x (variable of type float64)"
	for range 1.5 {} // ERROR InvalidRangeExpr "cannot range over 1.5 (untyped float constant)"
	for range nil {} // ERROR InvalidRangeExpr "cannot range over nil"
	for range &s {} // ERROR InvalidRangeExpr "cannot range over &s (value of type *[]string)"
	for _ := range s {} // ERROR NoNewVar "no new variables on left side of :="
	for s[0] := range s {} // ERROR NoNewVar "no new variables on left side of :=" // ERROR InvalidSyntaxTree "invalid syntax tree: cannot declare s[0]"
}
