// A channel's direction limits what can be done with it.
package p

func f(both chan int, in <-chan int, out chan<- int, i int) {
	both <- <-in
	in <- 1 // ERROR InvalidSend "cannot send to receive-only channel <-chan int in (variable of type <-chan int)"
	<-out // ERROR InvalidReceive "cannot receive from send-only channel chan<- int out (variable of type chan<- int)"
	i <- 1 // ERROR InvalidSend "cannot send to non-channel int i (variable of type int)"
	<-i // ERROR InvalidReceive "cannot receive from non-channel int i (variable of type int)"
	out <- "" // ERROR IncompatibleAssign "cannot use "" (untyped string constant) as int value in send"
	close(out)
	close(in) // ERROR InvalidClose "cannot close receive-only channel in (variable of type <-chan int)"
	close(i) // ERROR InvalidClose "invalid operation: cannot close non-channel i (variable of type int)"
}

func g[S chan int | chan<- int, X <-chan int | chan<- int, E chan int | chan string, A any](s S, x X, e E, a A) {
	s <- 1
	<-s // ERROR InvalidReceive "send-only channel chan<- int"
	x <- 1 // ERROR InvalidSend "receive-only channel <-chan int"
	<-e // ERROR InvalidReceive "channels chan int and chan string have different element types"
	<-a // ERROR InvalidReceive "no specific channel type"
	a <- 1 // ERROR InvalidSend "no specific channel type"
	close(x) // ERROR InvalidClose "cannot close receive-only channel x (variable of type X constrained by <-chan int | chan<- int)"
}
