// A method expression takes the receiver first.
package p

type T struct{ field int }

func (t T) M(n int) string { return "" }
func (*T) P()              {}

var _ func(T, int) string = T.M
var _ func(*T, int) string = (*T).M
var _ func(int) string = T{}.M
var _ func(error) string = error.Error
var _ func(int) string = T.M // ERROR IncompatibleAssign "as func(int) string value in variable declaration"
var _ = T.P // ERROR InvalidMethodExpr "invalid method expression T.P (needs pointer receiver (*T).P)"
var _ = T.field // ERROR MissingFieldOrMethod "T.field undefined (type T has no method field)"
var _ = T.Missing // ERROR MissingFieldOrMethod "T.Missing undefined (type T has no field or method Missing)"
var _ = (*error).Error // ERROR MissingFieldOrMethod "(*error).Error undefined (type *error is pointer to interface, not interface)"

func f[S interface{ String() string }]() func(S) string { return S.String }
