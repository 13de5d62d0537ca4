// A type implements an interface by having its methods.
package p

type I interface{ Get(key string) int }
type Good struct{}
type ByPointer struct{}
type WrongType struct{}
type WrongCase struct{}
type Field struct{ Get func(string) int }
type Other struct{ Good }
type Twice struct {
	Other
	Embeds
}
type Embeds struct{ I }

func (Good) Get(string) int       { return 0 }
func (*ByPointer) Get(string) int { return 0 }
func (WrongType) Get(int) int     { return 0 }
func (WrongCase) get(string) int  { return 0 }

var _, _, _, _ I = Good{}, &Good{}, &ByPointer{}, struct{ *ByPointer }{}
var _ I = ByPointer{} // ERROR InvalidIfaceAssign "ByPointer does not implement I (method Get has pointer receiver)"
var _ I = WrongType{} // ERROR InvalidIfaceAssign "WrongType does not implement I (wrong type for method Get)"
var _ I = WrongCase{} // ERROR InvalidIfaceAssign "WrongCase does not implement I (missing method Get)"
var _ I = Field{} // ERROR InvalidIfaceAssign "Field does not implement I (Field.Get is a field, not a method)"
var _ I = Twice{} // ERROR InvalidIfaceAssign "Twice does not implement I (ambiguous selector Twice.Get)"
var _ I = struct{}{} // ERROR InvalidIfaceAssign "struct{} does not implement I (missing method Get)"
var _ I = new(I) // ERROR InvalidIfaceAssign "*I does not implement I (type *I is pointer to interface, not interface)"
var _ *I = Good{} // ERROR InvalidIfaceAssign "Good does not implement *I (type *I is pointer to interface, not interface)"
var _ I = any(nil) // ERROR InvalidIfaceAssign "any does not implement I (missing method Get)"
var _ Good = I(nil) // ERROR IncompatibleAssign "as Good value in variable declaration: need type assertion"

func f[P I](p P) {
	var _ I = p
	var _ I = &p // ERROR InvalidIfaceAssign "*P does not implement I (type *P is pointer to type parameter, not type parameter)"
}
