// The compiler lays out no type that nothing compiled has, however large it is.
package p

type Generic[P any] struct{ p *[1 << 50]byte }

func (Generic[P]) M(chan [1 << 16]byte) {}

type Constraint interface{ ~[1 << 50]byte }

type _ [1 << 50]byte

func _(*[1 << 50]byte) {}

func generic[P any](*[1 << 50]byte) { println([1]P{}) }

func local() {
	type Huge [1 << 50]byte
	type Holder struct{ p *Huge }
	const n = len(Huge{})
	var _ *[1 << 50]byte
}

const wrapped = len([...]int{5: 0, 1<<63 - 1: 0})

var _ [6]int = [wrapped]int{}

type Printer[P any] int

func (Printer[P]) M() { println([1]int{}) }

// It has the underlying type of the instance, and none of its methods.
type Defined Printer[int]

var length = len([1]func(){func() { println([1]int{}) }})

func ranged() {
	for range [1]chan [1 << 16]byte{} {
	}
}
