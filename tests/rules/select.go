// A select case sends or receives.
package p

func f(c chan int, i int, ok bool) {
	select {
	case c <- 1:
	case (<-c):
	case i, ok = <-c:
	case v, ok := <-c: // ERROR UnusedVar "declared and not used: v"
		_ = ok
	case i = 1: // ERROR InvalidSelectCase "select case must be send or receive (possibly with assignment)"
	case f(c, i, ok): // ERROR InvalidSelectCase "select case must be send or receive (possibly with assignment)"
	case i = <-c + 1: // ERROR InvalidSelectCase "select case must be send or receive (possibly with assignment)"
	default:
	default: // ERROR DuplicateDefault "multiple defaults"
	}
}
