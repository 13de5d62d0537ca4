package p

var a int //go:noinline
//~ 13: misplaced compiler directive

//go:linkname a b c
//~ 3: usage: //go:linkname localname [linkname]
//go:embed
//~ 3: usage: //go:embed pattern...
//go:embed "open
//~ 3: invalid quoted string in //go:embed: "open
//~ 3: usage: //go:embed pattern...
//go:embed "a"b
//~ 3: invalid quoted string in //go:embed: b
//~ 3: usage: //go:embed pattern...
//go:embed "\q"
//~ 3: invalid quoted string in //go:embed: "\q"
//~ 3: usage: //go:embed pattern...
//go:wasmimport a
//~ 3: usage: //go:wasmimport importmodule importname
//go:wasmexport a b
//~ 3: usage: //go:wasmexport exportname
//go:cgo_ldflag x
//~ 3: //go:cgo_ldflag x only allowed in cgo-generated code
//~ 3: usage: //go:cgo_ldflag "arg"
//go:cgo_import_dynamic a b "-c"
//~ 3: invalid library name "-c" in cgo_import_dynamic directive
//go:cgo_import_dynamic a b c
//~ 3: usage: //go:cgo_import_dynamic local [remote ["library"]]
//go:nowritebarrier
//~ 3: //go:nowritebarrier only allowed in runtime
//go:unknown
func _() {
	//go:noinline
	//~ 4: misplaced compiler directive
	f()
	//go:embed a
	//~ 4: misplaced go:embed directive
}

//go:embed a
//~ 3: misplaced go:embed directive
var (
	b T
)

//line no colon
//line a.go:0
//~ 13: invalid line number: 0
//line a.go:x
//~ 13: invalid line number: x
//line a.go:1:0
//~ 15: invalid column number: 0
var c /*line a.go:2000000000*/ int
//~ 19: invalid line number: 2000000000

//go:build late
//~ 3: misplaced compiler directive
