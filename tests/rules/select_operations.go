// A select case can assign what it receives, but cannot compute with it.
package p

func f(c chan int, sum int) {
	select {
	case sum = <-c:
	case sum += <-c: // ERROR InvalidSelectCase "select case must be receive, send or assign recv"
	}
}
