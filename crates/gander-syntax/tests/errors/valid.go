//go:build go1.21 && !plan9

package p

import (
	. "a"
	b "b"
)

const (
	c0, c1 = iota, 0x_1F + 0b1 + 0o7 + 07 + 1_0.e+3 + 0x1.8p-2 + 089i + .5
	c2, c3
	text string = "}\"\x00\u00e9" + `{
` + string('}'+'\'')
)

type (
	List[T any, S ~[]T | *b.T] struct {
		head, tail *List[T, S] `tag`
		b.Embedded
		Pair[T, S]
		bytes [2 * c0]byte
	}
	Alias = map[string]<-chan func(...int) (n int, err error)
	Iface interface {
		Method(a, b int, rest ...[]T) (T, error)
		~int | Pair[int, (string)]
	}
)

func external(int, b.T)

//go:noinline
func (l *List[T, _]) 世界(a_name_longer_than_a_chunk int) {
	var x, y = [...]T{1: {}, {k: &v}}, a[1:2:3] // }
outer:
	for i, v := range (T{}).items { /* { */
		switch z := v.(type) {
		case nil, *T:
			continue outer
		default:
			break outer
		}
	}
	for i := 0; i < n; i++ {
		x[i] <<= -y &^ <-c
	}
	for range f[int] {
		break
	}
	if v, ok := m[k].(T); !ok || v >= 0 {
		goto end
	} else if func() bool { return T{} == t }() {
		defer close(c)
	} else {
		go (f)(xs...)
	}
	switch x++; {
	case x / y > 1:
		fallthrough
	default:
	}
	select {
	case c <- 1:
	case v, ok = <-c:
	}
end:
}
