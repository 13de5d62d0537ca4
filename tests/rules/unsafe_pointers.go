// The functions of package unsafe that make pointers, slices and strings.
package p

import "unsafe"

func f(raw unsafe.Pointer, p *int, b *byte, x float64) {
	raw = unsafe.Add(raw, -1)
	var _ *int = unsafe.SliceData(unsafe.Slice(p, 1))
	b = unsafe.StringData(unsafe.String(b, 1))
	_ = unsafe.Add(p, 1) // ERROR IncompatibleAssign "as unsafe.Pointer value in argument to unsafe.Add"
	_ = unsafe.Add(raw, x) // ERROR InvalidUnsafeAdd "invalid argument: length x (variable of type float64) must be integer"
	_ = unsafe.Slice(raw, 1) // ERROR InvalidUnsafeSlice "raw (variable of type unsafe.Pointer) is not a pointer"
	_ = unsafe.Slice(p, -1) // ERROR InvalidUnsafeSlice "length -1 (constant of type int) must not be negative"
	_ = unsafe.SliceData(p) // ERROR InvalidUnsafeSliceData "invalid argument: p (variable of type *int) is not a slice"
	_ = unsafe.String(p, 1) // ERROR IncompatibleAssign "as *byte value in argument to unsafe.String"
	_ = unsafe.String(b, x) // ERROR InvalidUnsafeString "invalid argument: length x (variable of type float64) must be integer"
	_ = unsafe.StringData(b) // ERROR IncompatibleAssign "as string value in argument to unsafe.StringData"
}
