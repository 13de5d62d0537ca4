// complex joins two floats of one type; real and imag take them apart.
package p

func f(a float32, b float64, c complex64, i int) {
	var _ complex64 = complex(a, 1)
	var _ float32 = real(c)
	const _ int = imag(2i) + real('a')
	_ = complex(a, b) // ERROR InvalidComplex "complex(a, b) (mismatched types float32 and float64)"
	_ = complex(i, i) // ERROR InvalidComplex "invalid argument: arguments have type int, expected floating-point"
	_ = complex(1i, 1) // ERROR InvalidComplex "complex(1i, 1) (mismatched types untyped complex and untyped float)"
	_ = complex("a", 1) // ERROR InvalidComplex "complex("a", 1) (mismatched types untyped string and untyped float)"
	_ = real(a) // ERROR InvalidReal "invalid argument: argument has type float32, expected complex type"
	_ = imag(i) // ERROR InvalidImag "invalid argument: argument has type int, expected complex type"
	_ = real("a") // ERROR InvalidReal "argument has type untyped string, expected complex type"
}

func g[F float64, C complex128](f F, c C) {
	_ = complex(f, f) // ERROR InvalidComplex "f (variable of type F constrained by float64) not supported as argument to built-in complex for go1.18 (see go.dev/issue/50937)"
	_ = real(c) // ERROR InvalidReal "c (variable of type C constrained by complex128) not supported as argument to built-in real for go1.18 (see go.dev/issue/50937)"
}
