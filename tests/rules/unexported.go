// Unexported names belong to their package.
package p

import (
	"go/ast"
	"sync"
	"testing"
	"time"
)

var _ = time.Time{1, 2, nil} // ERROR UnexportedLitField "implicit assignment to unexported field wall in struct literal of type time.Time" // ERROR UnexportedLitField "implicit assignment to unexported field ext in struct literal of type time.Time" // ERROR UnexportedLitField "implicit assignment to unexported field loc in struct literal of type time.Time"
var _ = time.Time{wall: 1}   // ERROR MissingLitField "cannot refer to unexported field wall in struct literal of type time.Time"
var _ = time.Time{Wall: 1}   // ERROR MissingLitField "unknown field Wall in struct literal of type time.Time, but does have unexported wall"
var _ = time.Time{}.wall     // ERROR MissingFieldOrMethod "time.Time{}.wall undefined (cannot refer to unexported field wall)"
var _ = time.Time{}.Wall     // ERROR MissingFieldOrMethod "time.Time{}.Wall undefined (type time.Time has no field or method Wall, but does have unexported field wall)"
var _ = time.Time{}.unix     // ERROR MissingFieldOrMethod "time.Time{}.unix undefined (type time.Time has no field or method unix, but does have method Unix)"
var _ = new(sync.Mutex).lock // ERROR MissingFieldOrMethod "new(sync.Mutex).lock undefined (type *"sync".Mutex has no field or method lock, but does have method Lock)"

type fake struct{ ast.Node }

func (fake) exprNode() {}

var _ ast.Expr = fake{} // ERROR InvalidIfaceAssign "fake does not implement ast.Expr (unexported method exprNode)"

type wrapped struct{ testing.TB }

var _ testing.TB = wrapped{}
