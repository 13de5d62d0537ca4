package main

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// Slips for staticcheck, errcheck, ineffassign and unused, in the notation of slipkinds.go.
var (
	lintImports = strings.Fields(`bytes io math math/rand regexp sort strconv`)

	lintStatementSlips = []string{
		`«$any = $any2¦$int = $int2 + 1¦$int++¦$string += "s"¦$bool = !$bool¦$ptr = nil¦$iface = nil¦$slice = append($slice, $slice...)»`,
		`v := $any; «v = $any¦if $bool { v = $any }¦for range $slice { v = $any }¦func() { v = $any }()»; «_ = v¦_ = v; v = $any»`,
		`v, err := @strconv.«Atoi¦ParseBool»($string); «¦_ = err; »v, err = @strconv.Atoi(""); _, _ = v, err`,
		`var s []int; for range $slice { s = append(s, 1) }«¦; _ = s»`,
		`«¦defer ¦go »«$func()¦$ptr.Close()¦$iface.Close()¦@os.Remove($string)¦@fmt.Fprintln(«@os.Stdout¦@os.Stderr¦$ptr¦$iface»)»`,
		`«$any¦$ptr¦$iface».«Write(nil)¦WriteString("")¦Flush()¦Sync()¦Read(nil)»`,
		`_ = $int «==¦-¦&¦|¦<¦>=¦%¦^» «$int¦0¦1¦@math.MaxInt32¦@math.MinInt64¦255»`,
		`_ = «$any == $any¦!!$bool¦&$any == nil¦&*$ptr¦*&$any¦len($slice) < 0¦2 / 3¦-0.0¦@rand.Intn(1)»`,
		`if $bool «== true¦!= false¦&& !($int > $int2 || $bool2)¦» { «¦_ = 0» } else if $bool«¦2» { «¦_ = 1» }`,
		`if $int == 1 { _ = 0 } else if $int«¦2» == 2 «¦|| $int == 3 »{ _ = 1 }`,
		`switch { case $int == 1: case $int«¦2» == 2: «¦break» }`,
		`if «nil == $ptr¦"" != $string¦1 < $int¦$slice != nil && len($slice) «>¦==» 0» { _ = 0 }`,
		`if $slice != nil { for range $slice {} }`,
		`«_ = *$ptr; ¦»if $ptr == nil { «_ = 0¦panic(0)¦@os.Exit(1)» }«; _ = *$ptr¦»`,
		`«p := new(int)¦p := &$any¦p := make([]int, 1)¦var p map[int]int; p[0] = 1»; if p == nil { _ = 0 }`,
		`for «range $slice¦$bool¦i := 0; i < $int; i++¦i := 0; i < 9; $int++» { «¦if $bool { _ = 0 }; »«break¦switch { case $bool2: break }¦defer $func()» }`,
		`for i«¦, v» := range $slice { «$slice2[i] = v¦$slice2[i] = $slice[i]¦_ = i; $slice2 = append($slice2, v)» }`,
		`for { «if $bool { break }; _ = 0¦select { default: }¦defer $func()» }`,
		`var mu @sync.«¦RW»Mutex; mu.«¦R»Lock(); «¦defer »mu.«Unlock¦RUnlock¦Lock»()`,
		`f, err := @os.Open($string); «¦_ = err; »defer f.Close(); _ = err`,
		`switch $iface.(type) { case «error¦any¦@io.Reader»: «¦_ = $iface.(error)»; case «@io.ReadCloser¦$type¦*$type»: }`,
		`_ = @strings.«Index($string, "a") «!= -1¦>= 0¦< 0»¦Replace($string, "a", "b", «0¦-1»)¦ToLower($string) == @strings.ToLower($string2)¦Title($string)¦TrimLeft($string, "http://")»`,
		`«@strings.TrimSpace($string)¦@strconv.Itoa($int)¦@math.Floor(float64($int))¦_ = @math.Pow(2, 2)¦_ = @bytes.Compare(nil, nil) == 0»`,
		`if @strings.HasPrefix($string, "ab") { $string = $string[«2¦len("ab")»:] }`,
		`_ = @errors.New(«"Failed"¦"failed."¦"EOF seen"¦@fmt.Sprintf("%d", $int)»)`,
		`_ = @fmt.«Sprintf("%s", «$string¦$any¦$iface»)¦Sprint("a")¦Sprintf("a")¦Errorf($string)»`,
		`_, _ = «$ptr¦$iface».«Write([]byte(@fmt.Sprintf("%d", $int)))¦WriteString(@fmt.Sprint($int))»`,
		`«@time.Sleep(«1¦500»)¦_ = @time.Now().Sub(@time.Now())¦_ = @time.Now() == @time.Time{}¦select { case <-@time.After(1): }»`,
		`_ = @regexp.MustCompile("«a(¦\\\\d+\\\\.¦[a-z]»")`,
		`_ = @context.WithValue(«nil¦@context.TODO()», «"k"¦$any», 1)`,
		`_, _ = @json.Marshal(«$any¦$ptr¦struct{ f int }{}¦$func»)`,
		`new(@sync.Pool).Put(«$any¦$slice¦$ptr»)`,
		`«@sort.Slice($any, nil)¦@sort.Sort(@sort.StringSlice($slice))¦$slice = @sort.StringSlice($slice)»`,
		`«var v int = $int¦var v bool; v = $bool¦v := $slice[1:len($slice)]¦v := make([]int, $int, $int)¦v := false; if $bool { v = true }»; _ = v`,
		`_ = «@http.Header{}["«etag¦Etag»"]¦@os.Chmod($string, «644¦0644»)¦@io.SeekStart + @os.SEEK_SET¦@reflect.PtrTo»`,
		`«type local struct{ f int }¦const local = 1¦type local struct{ f, g int }; _ = local{f: 1}»`,
	}

	lintDeclarationSlips = []string{
		`func slip$n() { «¦slip$n()¦_ = $func¦_ = $any» }`,
		`«var¦const» «slip¦Slip¦errSlip¦slip_id»$n = «1¦@errors.New("a")¦$any¦5 * @time.Second»`,
		`var slip$n int; func _() { «slip$n = 1¦slip$n++¦_ = slip$n» }`,
		`type «slip¦Slip»$n struct { «f int¦$type¦*$type¦@sync.Mutex¦_ int» }`,
		`func («s¦self¦this¦_» «¦*»$type) «slip¦Slip»$n() {}`,
		`type Slip$n struct{ f int }; func (s «¦*»Slip$n) m$n() { s.f = 1 }; type _ interface{ m$n()«¦ int» }`,
		"const (\n\tslip$n «int¦$type¦» = «1¦iota»\n«¦\n»\tSlip$n = 2\n)",
		`func Slip$n(a int) («error, int¦int, error») { «¦a = 1; _ = a; »panic(0) }`,
		`func Slip$n(b bool) bool { if b { return «true¦false» }; return false }`,
	}
)

// addLintSlips makes seedSlips use these templates beside vet's.
func addLintSlips() {
	slipImports = append(slipImports, lintImports...)
	statementSlips = append(statementSlips, lintStatementSlips...)
	declarationSlips = append(declarationSlips, lintDeclarationSlips...)
}

// withSlips returns a copy of a module in whose packages there are slips for all the linters.
func withSlips(dir string, patterns []string, seed uint64) string {
	templates := fmt.Sprint(statementSlips, declarationSlips, testSlips)
	home := cachePath("lint/slips/"+filepath.Base(dir), digest(dir), templates, fmt.Sprint(patterns, seed))
	return remember(home+".json", func() string {
		slipped := seedSlips(dir, nil, patterns, math.MaxInt, seed)
		check(os.RemoveAll(home))
		copyModule(dir, home)
		inCopy := func(path string) string { return filepath.Join(home, must(filepath.Rel(dir, path))) }
		for _, files := range slipped {
			for path, text := range files {
				writeFile(inCopy(path), []byte(text))
			}
		}
		// The slips have passed go/types. The compiler, the assembler and the package's own tests may yet object.
		const broken = `-f={{if .Error}}{{.Dir}}{{end}}`
		for range 3 {
			rejected := runGo(home, nil, append([]string{"list", "-e", "-export", "-test", broken}, patterns...)...).stdout
			for _, files := range slipped {
				for path := range files {
					if strings.Contains("\n"+rejected, "\n"+filepath.Dir(inCopy(path))+"\n") {
						restore(path, inCopy(path))
					}
				}
			}
		}
		return home
	})
}

func copyModule(dir, home string) {
	check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return filepath.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			restore(path, filepath.Join(home, must(filepath.Rel(dir, path))))
		}
		return err
	}))
}

// restore makes the copy of a file like its original, which may not exist.
func restore(original, duplicate string) {
	text, err := os.ReadFile(original)
	if os.IsNotExist(err) {
		check(os.RemoveAll(duplicate))
		return
	}
	check(err)
	// For a package that it has seen elsewhere, golangci-lint reports the paths that it saw then.
	if strings.HasSuffix(original, ".go") {
		text = append(text, "\n// "+filepath.ToSlash(duplicate)+"\n"...)
	}
	writeFile(duplicate, text)
}
