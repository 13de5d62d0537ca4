package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Slips are templates. «a¦b» is one of a and b, @fmt is an imported package, and $int is a variable or field
// that is in scope and has such a type; $int2 may be another. Many come out harmless, which tests silence.
var (
	slipImports = strings.Fields(`context encoding/json encoding/xml errors fmt log/slog net net/http os os/signal
		reflect slices strings sync sync/atomic testing time unsafe`)

	statementSlips = []string{
		`_ = append($slice«¦¦, $slice...»)`,
		`«$any = $any¦$any, $any2 = $any, $any2¦$slice[$int], _ = $slice[ $int ], 0¦*$ptr = *$ptr»`,
		`var n «int32¦int64»; p := &n; «n¦*p» = @atomic.«AddInt32¦AddInt64»(«&n¦p», 1); _ = p`,
		`_ = «$bool¦$int «==¦!=» 1¦$int+1 > 2*$int2» «||¦&&» «¦$bool2 || ¦len($slice) > 0 && »«$bool¦$int «==¦!=» 2¦($int + 1 > 2 * $int2)»`,
		`«_ = *$ptr¦v := $any; _ = &v¦_ = []any{*$ptr, $any}¦for _, v := range $slice { _ = &v }¦func(...any) {}(*$ptr)»`,
		`defer «func(any) {}(@time.Since(@time.Now()))¦func() { _ = @time.Since(@time.Now()) }()»`,
		`@errors.As(nil, «¦&»«$any¦$ptr¦$iface»)`,
		`«@net.Dial("tcp", @fmt.Sprintf("%s:«%d¦%s¦%v»", $string, «80¦$string2»))¦a := @fmt.Sprintf("%s:%d", $string, $int); @net.DialTimeout("tcp", a, 0)»`,
		`r, err := @http.«Get¦DefaultClient.Head»($string); «¦¦_ = r; »defer r.Body.Close(); _ = err`,
		`«_ = $iface.(interface{ «Error¦Read¦Write¦String¦Close»() «int¦error¦string» })¦_, _ = $iface.($type)»`,
		`for i«¦, _» := range $slice { «go¦defer» func() { _ = i }()«¦¦; _ = i» }`,
		`ctx, «cancel¦cancel¦_» := @context.WithCancel(@context.TODO()); _ = ctx; if $bool { «cancel()¦defer cancel()» }«¦ else { @os.Exit(1) }¦ else { $func() }¦; cancel()»`,
		`_ = «$func¦$func¦$ptr.String¦$iface.Error» «==¦!=» nil`,
		`_ = @fmt.«Sprintf¦Errorf»("$verb«¦ \t$verb2»", «¦&»$any«¦, $any2»)`,
		`_ = @fmt.«Sprintf¦Errorf»("$verb", «$any¦$ptr¦*$ptr¦$func¦$slice»)`,
		`@fmt.«Println¦Print¦Printf»(«"$verb", $any¦$string¦$func¦"done\n"¦@os.Stderr, $any»)`,
		`«_ = $int «<<¦>>» «7¦8¦16¦32¦64»¦$int <<= «8¦64»¦if false { $int >>= 64 }»`,
		`c := make(chan @os.Signal«¦¦, 1»); @signal.Notify(c)`,
		`@slog.«Info¦Default().Warn¦Default().With»("m", «$any¦$string¦$iface»«¦, $any2»«¦, $any3»)`,
		`_ = «@strings.Lines¦@slices.Repeat[[]int]¦@reflect.TypeFor[int]¦new(@sync.WaitGroup).Go¦@sync.OnceFunc»`,
		`_ = string(«$int¦$int + 1»)`,
		`«_ = @time.Now().Format¦_ = @fmt.Sprint»("«¦on »2006-«02-01¦01-02»")`,
		`«@json.Unmarshal(nil, ¦@xml.NewDecoder(nil).Decode(»«¦&»$any)`,
		`«panic(0)¦for {}¦select {}¦if $bool { panic(0) } else { panic(1) }¦for { break }¦switch { default: panic(0) }»`,
		`_ = «@unsafe.Pointer(uintptr($int))¦@unsafe.Pointer(uintptr(@unsafe.Pointer($ptr)) «+¦*» 8)¦*(*@reflect.SliceHeader)(@unsafe.Pointer($ptr))»`,
		`«@fmt.Sprint($any)¦@errors.New($string)¦$any.String()¦$iface.Error()¦@slices.Clone($slice)»`,
		`var wg @sync.WaitGroup; go func() { «¦¦_ = 0; »wg.Add(1) }()`,
		`_ = «@net.IPAddr{nil, $string}¦&@xml.Name{"", ""}¦[]*@xml.Name{{"", ""}}»`,
	}

	declarationSlips = []string{
		`func _(«$type¦*$type¦[2]$type¦struct{ @sync.Mutex }¦...$type») {}`,
		`type slip$n struct{ error }; func (slip$n) «ReadByte¦Seek¦WriteTo¦MarshalJSON¦Is¦Unwrap¦Format»(«¦int64¦error¦s @fmt.State») «error¦(n int)¦([]byte, error)» { panic(0) }`,
		"type _ struct { «A¦a» int `$tag`; «B int¦$type» `$tag2`; C, D int `«¦$tag»` }",
		`type slip$n int; func (s «¦*»slip$n) «String¦Error»() string { return @fmt.«Sprint(¦Sprintf("$verb", »«s¦&s») }`,
		`func slip$n(«format string, ¦»args ...any) { «¦¦args = nil; »@fmt.«Printf(format, ¦Println(»args«...¦...¦») }; func _() { slip$n("$verb", $any) }`,
		`var slip$n = func(f string, a ...any) { @fmt.Printf(f, a...) }; func _() { slip$n("$verb", $any) }`,
		`type slip$n interface{ Printf(string, ...any) }; type slip$nT int; func (slip$nT) Printf(f string, a ...any) { @fmt.Printf(f, a...) }; func _(s slip$n) { «s = slip$nT(0); ¦»s.Printf("$verb", $any) }`,
		"«// +build linux¦// go:build linux»",
	}

	testSlips = []string{
		`func «Test¦Testslip¦TestSlip»$n(t *@testing.T) { «go func() { t.«Fatal¦Error¦Skip»() }()¦f := func() { t.FailNow() }; go f()¦go t.Fatal()» }`,
		`func Example«$type¦$func¦Missing¦$type_String¦»_«slip¦Slip»$n(«¦¦int») {«¦` + "\n// Output: 1\n\n// More.\n" + `»}`,
		`func FuzzSlip$n(f *@testing.F) { f.Add(«1¦""¦1, 2»); f.Fuzz(func(«t *@testing.T, ¦»a «int¦string¦$type») { «¦f.Log()» }) }`,
	}

	holes = map[string]string{
		"verb": "%«¦¦¦¦+¦#¦-5¦.2¦*¦[1]¦[3]»«d¦d¦s¦s¦v¦q¦x¦f¦t¦p¦w¦c¦T¦z»",
		"tag":  `«json¦xml»:«"a"¦"a,attr"¦"b, omitempty"¦"-"¦a¦ "a"¦"a",x:"b"»`,
	}

	hole   = regexp.MustCompile(`\$(any|int|bool|ptr|iface|slice|string|func|type|verb|tag|n)\d?`)
	choice = regexp.MustCompile(`«[^«»]*»`)
	verb   = regexp.MustCompile(`%[-+#0-9.]*[a-zA-Z]`)
)

// addSlips puts templates among the statements and declarations, and garbles what is there.
func (v *victim) addSlips() {
	var statements []token.Pos
	for _, file := range v.files {
		isTest := strings.HasSuffix(v.fset.File(file.Pos()).Name(), "_test.go")
		templates := declarationSlips
		if isTest {
			templates = slices.Repeat(testSlips, 3)
		}
		for _, template := range templates {
			if isTest || v.rng.IntN(len(v.files)) < 4 {
				v.add(file.FileEnd, file.FileEnd, "\n"+v.fill(template, file.FileEnd)+"\n")
			}
		}
		if source := v.sources[v.fset.File(file.Pos()).Name()]; !strings.Contains(source, "build ") && v.rng.IntN(3) == 0 {
			v.add(file.FileStart, file.FileStart, "//go:build go1.21\n\n")
		}
		for n := range ast.Preorder(file) {
			if block, ok := n.(*ast.BlockStmt); ok {
				for _, s := range block.List {
					switch s.(type) {
					case *ast.CaseClause, *ast.CommClause:
					default:
						statements = append(statements, s.Pos())
					}
				}
			}
			if v.rng.IntN(3) == 0 {
				v.garble(n)
			}
		}
	}
	for _, template := range slices.Repeat(statementSlips, min(len(statements), 8)) {
		at := pick(v.rng, statements)
		v.add(at, at, "{ "+v.fill(template, at)+" }; ")
	}
}

// garble changes a format, the arguments of a call that has one, a tag, or the keys of a literal.
func (v *victim) garble(n ast.Node) {
	switch n := n.(type) {
	case *ast.CallExpr:
		for i, arg := range n.Args {
			format, ok := arg.(*ast.BasicLit)
			if !ok || !verb.MatchString(format.Value) {
				continue
			}
			if at := pick(v.rng, verb.FindAllStringIndex(format.Value, -1)); v.rng.IntN(3) > 0 {
				v.add(format.Pos()+token.Pos(at[0]), format.Pos()+token.Pos(at[1]), v.fill("$verb", n.Pos()))
			} else if i+1 < len(n.Args) {
				v.add(arg.End(), arg.End(), ", 0")
			}
		}
		if n.Ellipsis.IsValid() {
			v.add(n.Ellipsis, n.Ellipsis+token.Pos(len("...")), "")
		}
	case *ast.Field:
		if n.Tag != nil {
			v.add(n.Tag.Pos(), n.Tag.End(), v.fill("`$tag`", n.Pos()))
		}
	case *ast.CompositeLit:
		fields, ok := v.info.TypeOf(n).Underlying().(*types.Struct)
		for _, element := range n.Elts {
			if pair, isPair := element.(*ast.KeyValueExpr); ok && isPair && fields.NumFields() == len(n.Elts) {
				v.add(pair.Pos(), pair.Value.Pos(), "")
			}
		}
	}
}

// fill makes a template's choices, and fills its holes with what is in scope at a position.
func (v *victim) fill(template string, at token.Pos) string {
	filled := map[string]string{}
	for choice.MatchString(template) {
		template = choice.ReplaceAllStringFunc(template, func(all string) string {
			return pick(v.rng, strings.Split(strings.Trim(all, "«»"), "¦"))
		})
	}
	return hole.ReplaceAllStringFunc(template, func(name string) string {
		if filled[name] == "" {
			switch kind := hole.FindStringSubmatch(name)[1]; {
			case kind == "n":
				filled[name] = strconv.Itoa(v.rng.IntN(1e9))
			case holes[kind] != "":
				filled[name] = v.fill(holes[kind], at)
			default:
				filled[name] = pick(v.rng, v.operands(kind, at))
			}
		}
		return filled[name]
	})
}

// operands lists what can fill a hole, from the innermost scopes that have a few. Failing that, the slip will not compile.
func (v *victim) operands(kind string, at token.Pos) (names []string) {
	scope := v.types.Scope().Innermost(at)
	if scope == nil {
		scope = v.types.Scope()
	}
	for ; scope != types.Universe && len(names) < 4; scope = scope.Parent() {
		for _, name := range scope.Names() {
			switch object := scope.Lookup(name).(type) {
			case *types.Func:
				if kind == "func" {
					names = append(names, name)
				}
			case *types.TypeName:
				if kind == "type" {
					names = append(names, name)
				}
			case *types.Var:
				if object.Pos() > at && scope != v.types.Scope() {
					continue
				}
				if fits(kind, object.Type()) {
					names = append(names, name)
				}
				t := object.Type().Underlying()
				if pointer, ok := t.(*types.Pointer); ok {
					t = pointer.Elem().Underlying()
				}
				if fields, ok := t.(*types.Struct); ok {
					for field := range fields.Fields() {
						if fits(kind, field.Type()) && (field.Exported() || field.Pkg() == v.types) {
							names = append(names, name+"."+field.Name())
						}
					}
				}
			}
		}
	}
	if len(names) == 0 {
		return []string{cmp.Or(map[string]string{"string": `""`, "bool": "true"}[kind], "missing")}
	}
	return names
}

func fits(kind string, t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		wanted := map[string]types.BasicInfo{"int": types.IsInteger, "bool": types.IsBoolean, "string": types.IsString}[kind]
		return kind == "any" || t.Info()&wanted != 0
	case *types.Pointer:
		return kind == "any" || kind == "ptr"
	case *types.Interface:
		return kind == "any" || kind == "iface"
	case *types.Slice:
		return kind == "any" || kind == "slice"
	}
	return kind == "any"
}

// addOtherFiles adds a file that calls C or, since a package cannot have both, a function in assembly.
func (v *victim) addOtherFiles(files map[string]string, cgo bool) {
	add := func(name, template string) {
		files[filepath.Join(v.Dir, name)] = strings.ReplaceAll(v.fill(template, token.NoPos), "PACKAGE", v.Name)
	}
	add("slip_ignored.go", "//go:build ignore«¦ && go1.2.3¦ || (a && b)»\n«¦// +build ignore«¦ a,b¦ !!a»\n»\npackage PACKAGE\n«¦//go:build late\n¦//go:debug panicnil=1\n»")
	if cgo && len(v.SFiles) == 0 && v.Module != nil && v.rng.IntN(2) == 0 {
		add("slip_cgo.go", "package PACKAGE\n\n// static void slip(void *p) {}\nimport \"C\"\nimport \"unsafe\"\n\n"+
			"func _(a «int¦chan int¦[]int¦struct{ f func() }», b *[2]map[int]int) { C.slip(unsafe.Pointer(&a)); C.slip(unsafe.Pointer(b)) }\n")
	} else if port, ok := map[string][3]string{"amd64": {"MOV«Q¦L¦B»", "AX", "BP"}, "arm64": {"MOV«D¦W»", "R0", "R29"}}[runtime.GOARCH]; ok {
		add("slip_decl.go", "package PACKAGE\n\nfunc slipAsm(a «int8¦int¦string¦[]int¦[2]int32», b «int32¦complex128¦interface{}») «int¦(ret bool)»\n")
		move := fmt.Sprintf("\t%s «a¦b¦a_len¦b_data»+«0¦4¦8¦16»(FP), «%s¦%s»\n", port[0], port[1], port[2])
		add("slip_"+runtime.GOARCH+".s", "TEXT ·slipAsm(SB), 4, $0-«0¦16¦24¦32»\n"+strings.Repeat(move, 4)+"\tRET\n")
	}
}
