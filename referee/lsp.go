package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A contest puts the same questions to `gander lsp` and to gopls, on a copy of one module.
type contest struct {
	*options
	scratch, module string
	ours, theirs    []string // command lines
	random          *rand.Rand
	keepsAnswers    bool
}

// lspCommand has parts, which -only selects: speed, memory, navigation, rename, completion and actions.
func lspCommand(o *options, fs *flag.FlagSet) func([]string) bool {
	gopls := fs.String("gopls", "gopls", "the server to compare with")
	file := fs.String("file", "", "file to type in, relative to the module; by default its longest that is no test")
	names := fs.Int("n", 1000, "identifiers to look up, and to complete")
	renames := fs.Int("renames", 100, "renames to have accepted")
	compile := fs.Int("compile", 1, "have go compile the module after one rename or code action in this many; gander checks after each")
	actions := fs.Int("actions", 300, "code actions to apply")
	rest := fs.Bool("rest", true, "keep what follows a completed name on its line")
	keep := fs.Bool("keep", false, "reuse gopls's completions from an earlier run, and their times")
	seed := fs.Uint64("seed", 1, "random seed")
	return func(args []string) bool {
		if len(args) != 1 {
			fatal("usage: referee lsp [flags] MODULE-FOLDER")
		}
		scratch := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "referee"))))
		defer os.RemoveAll(scratch)
		c := contest{o, scratch, filepath.Join(scratch, "module"), []string{o.gander, "lsp"}, []string{*gopls}, rand.New(rand.NewPCG(*seed, 0)), *keep}
		check(os.CopyFS(c.module, os.DirFS(args[0])))
		typedIn := filepath.Join(c.module, *file)
		if *file == "" {
			typedIn = slices.MaxFunc(c.files(false), func(a, b string) int { return cmp.Compare(must(os.Stat(a)).Size(), must(os.Stat(b)).Size()) })
		}
		passed := true
		if o.selects("speed") {
			c.speed(typedIn)
		}
		if o.selects("memory") {
			passed = c.memory(typedIn) && passed
		}
		if o.selects("navigation") {
			passed = c.navigation(*names) && passed
		}
		if o.selects("rename") {
			passed = c.rename(*renames, *compile) && passed
		}
		if o.selects("completion") {
			passed = c.completion(*names, *rest) && passed
		}
		if o.selects("actions") {
			passed = c.actions(*actions, *compile) && passed
		}
		return passed
	}
}

func (c *contest) start(command []string) *server {
	return startServer(command, c.module, filepath.Join(c.scratch, "cache-"+filepath.Base(command[0])))
}

func (c *contest) files(withTests bool) (paths []string) {
	for _, p := range goList(c.module, fmt.Sprint("-test=", withTests), "./...") {
		for _, name := range p.GoFiles {
			if !filepath.IsAbs(name) { // The main function that go writes for tests is elsewhere.
				paths = append(paths, filepath.Join(p.Dir, name))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// A typist keeps changing an undefined name in the last function of a file.
type typist struct {
	*server
	uri     string
	digits  span
	version int
}

func startTyping(s *server, path string) *typist {
	src := string(must(os.ReadFile(path)))
	body := lastBody(src)
	before := src[:body] + "_ = typed"
	src = before + "00000;" + src[body:]
	t := &typist{server: s, uri: uriOf(path), digits: span{pointAt(src, len(before)), pointAt(src, len(before)+5)}}
	s.open(path, src)
	t.awaitError()
	return t
}

// press makes one change, and returns the milliseconds until its diagnostic.
func (t *typist) press() float64 {
	t.version++
	start := time.Now()
	change := object{"range": t.digits, "text": fmt.Sprintf("%05d", t.version)}
	t.notify("textDocument/didChange", object{"textDocument": object{"uri": t.uri, "version": t.version}, "contentChanges": []object{change}})
	t.awaitError()
	return time.Since(start).Seconds() * 1000
}

func (t *typist) awaitError() {
	wanted := fmt.Sprintf("undefined: typed%05d", t.version)
	t.await(func(m message) bool {
		return m.Method == "textDocument/publishDiagnostics" && strings.Contains(string(m.Params), wanted)
	})
}

// speed starts each server with empty caches, lets it finish with the workspace, and notes its peak memory. Then
// it starts the server again and types 100 keys, ten to the second.
func (c *contest) speed(path string) {
	measure := func(command []string) []float64 {
		start := time.Now()
		t := startTyping(c.start(command), path)
		first := time.Since(start).Seconds() * 1000
		t.settle(5 * time.Second)
		peak := t.stop()

		t = startTyping(c.start(command), path)
		defer t.stop()
		t.settle(5 * time.Second)
		var waits []float64
		for range 100 {
			waits = append(waits, t.press())
			time.Sleep(100 * time.Millisecond)
		}
		slices.Sort(waits)
		return []float64{first, peak, median(waits), waits[94]}
	}
	ours, theirs := measure(c.ours), measure(c.theirs)
	fmt.Printf("typing in %s\n", must(filepath.Rel(c.module, path)))
	for i, label := range []string{"first diagnostics, ms", "peak memory, MiB", "keystroke, median, ms", "keystroke, 95th percentile, ms"} {
		fmt.Printf("%-31s gander %7.1f, gopls %7.1f: %.1fx\n", label, ours[i], theirs[i], theirs[i]/ours[i])
	}
}

// memory passes if 2,000 edits leave gander within a tenth of its size after 100.
func (c *contest) memory(path string) bool {
	t := startTyping(c.start(c.ours), path)
	defer t.stop()
	after := func(edits int) float64 {
		for t.version < edits {
			t.press()
		}
		t.settle(2 * time.Second)
		return t.residentMiB()
	}
	early, late := after(100), after(2000)
	fmt.Printf("memory after 100 edits %.1f MiB, after 2000 %.1f MiB: %+.1f%%\n", early, late, 100*(late/early-1))
	return late <= 1.1*early
}

type identifier struct {
	name, path string
	at         point
}

// identifiers returns all of the module and its tests but the blank ones, in random order.
func (c *contest) identifiers() (all []identifier) {
	for _, path := range c.files(true) {
		src := string(must(os.ReadFile(path)))
		file := must(parser.ParseFile(token.NewFileSet(), path, src, parser.SkipObjectResolution))
		for node := range ast.Preorder(file) {
			if id, ok := node.(*ast.Ident); ok && id.Name != "_" {
				all = append(all, identifier{id.Name, path, pointAt(src, int(id.Pos()-file.FileStart))})
			}
		}
	}
	c.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func (id identifier) params(key string, value any) object {
	return object{"textDocument": object{"uri": uriOf(id.path)}, "position": id.at, key: value}
}

func (c *contest) place(path string, at point) string {
	return fmt.Sprintf("%s:%d:%d", strings.TrimPrefix(path, c.module+"/"), at.Line+1, at.Character+1)
}

// navigation passes if the share of identical answers reaches -min. A refusal counts as no places.
func (c *contest) navigation(n int) bool {
	ours, theirs := c.start(c.ours), c.start(c.theirs)
	defer ours.stop()
	defer theirs.stop()
	// Gopls checks a package again for each question unless one of its files is open.
	for _, path := range c.files(true) {
		src := string(must(os.ReadFile(path)))
		ours.open(path, src)
		theirs.open(path, src)
	}
	sample := c.identifiers()
	sample = sample[:min(n, len(sample))]
	passed := true
	for _, request := range []string{"definition", "references"} {
		differences := 0
		for _, id := range sample {
			have, want := c.places(ours, request, id), c.places(theirs, request, id)
			if slices.Equal(have, want) {
				continue
			}
			if differences++; differences <= c.show {
				fmt.Printf("--- %s of %s at %s\n    only gopls  | %.300s\n    only gander | %.300s\n", request, id.name, c.place(id.path, id.at), without(want, have), without(have, want))
			}
		}
		share := percent(len(sample)-differences, len(sample))
		fmt.Printf("%s: %.1f%% of %d identical\n", request, share, len(sample))
		passed = passed && share >= c.min
	}
	return passed
}

func (c *contest) places(s *server, request string, id identifier) (places []string) {
	var locations []struct {
		URI   string
		Range span
	}
	if m := s.call("textDocument/"+request, id.params("context", object{"includeDeclaration": true})); m.Result != nil {
		check(json.Unmarshal(m.Result, &locations))
	}
	for _, location := range locations {
		places = append(places, c.place(pathOf(location.URI), location.Range.Start))
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func without(all, some []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) }), " ")
}

// rename passes if no accepted rename breaks the build. Every third new name is one that the same file already
// has, and so may clash. Each rename is undone before the next.
func (c *contest) rename(n, compileEvery int) bool {
	s := c.start(c.ours)
	defer s.stop()
	all := c.identifiers()
	accepted, refused, broken := 0, 0, 0
	for i := 0; accepted < n && i < len(all); i++ {
		id, name := all[i], all[i].name+"Renamed"
		if other := slices.IndexFunc(all[i:], func(other identifier) bool { return other.path == id.path && other.name != id.name }); i%3 == 0 && other > 0 {
			name = all[i+other].name
		}
		m := s.call("textDocument/rename", id.params("newName", name))
		if m.Error != nil {
			if refused++; refused <= c.show {
				fmt.Printf("refused %s to %s at %s: %.200s\n", id.name, name, c.place(id.path, id.at), m.Error.Message)
			}
			continue
		}
		originals := applyEdits(m.Result)
		if complaint := c.complaint(accepted%compileEvery == 0); complaint != "" || len(originals) == 0 {
			broken++
			fmt.Printf("--- %s to %s at %s, in %d files, breaks the build\n    %.400s\n", id.name, name, c.place(id.path, id.at), len(originals), complaint)
		}
		accepted++
		for path, src := range originals {
			writeFile(path, []byte(src))
		}
	}
	fmt.Printf("rename: %d accepted, %d refused; %d break the build\n", accepted, refused, broken)
	return broken == 0
}

// applyEdits changes the files, and returns what they held before.
func applyEdits(result json.RawMessage) map[string]string {
	type edit struct {
		Range   span
		NewText string
	}
	var workspaceEdit struct{ Changes map[string][]edit }
	check(json.Unmarshal(result, &workspaceEdit))
	originals := map[string]string{}
	for uri, edits := range workspaceEdit.Changes {
		original := string(must(os.ReadFile(pathOf(uri))))
		originals[pathOf(uri)] = original
		slices.SortFunc(edits, func(a, b edit) int { return offsetAt(original, b.Range.Start) - offsetAt(original, a.Range.Start) })
		src := original
		for _, e := range edits {
			src = src[:offsetAt(original, e.Range.Start)] + e.NewText + src[offsetAt(original, e.Range.End):]
		}
		writeFile(pathOf(uri), []byte(src))
	}
	return originals
}

// complaint is empty if gander passes the module on three platforms, and go, if asked, compiles it and its tests.
func (c *contest) complaint(askGo bool) string {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		if r := c.runGander(c.module, []string{"GOOS=" + goos}, "check", "--no-cache"); r.exit != 0 {
			return fmt.Sprintf("gander, for %s: %s%s", goos, r.stdout, r.stderr)
		}
	}
	if askGo {
		return c.complaintOfGo()
	}
	return ""
}

func (c *contest) complaintOfGo() string {
	for _, p := range goList(c.module, "-export", "-test", "./...") {
		if p.Error != nil {
			return "go: " + p.Error.Err
		}
	}
	return ""
}
