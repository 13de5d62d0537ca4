package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// An edit replaces part of a file with a slip, which may need imports.
type edit struct {
	start, end int
	text       string
	imports    []string
}

// A victim is a valid package that is given many slips at once, since vet's cost goes by the package.
type victim struct {
	ImportPath, Dir, Name, Export   string
	GoFiles, CgoFiles, SFiles, Deps []string
	ImportMap                       map[string]string
	Module                          *struct{ GoVersion string }

	rng     *rand.Rand
	world   map[string]*victim // all that it may import
	sources map[string]string  // by absolute path
	edits   map[string][]edit

	importer types.Importer // shared by the many rounds of checking

	// The package without slips.
	fset  *token.FileSet
	files []*ast.File
	types *types.Package
	info  *types.Info
}

// seedSlips picks up to count packages and puts slips in them, such that they still compile.
// For each import path, it returns the text of the changed and the new files by their absolute paths.
func seedSlips(dir string, env, patterns []string, count int, seed uint64) map[string]map[string]string {
	const format = `-f={{if and .GoFiles (not .CgoFiles) (not .Error) (not .DepsErrors)}}{{.ImportPath}}{{end}}`
	paths := strings.Fields(runGo(dir, env, append([]string{"list", "-e", format}, patterns...)...).stdout)
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "unsafe" })
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	paths = paths[:min(count, len(paths))]

	world := map[string]*victim{}
	const fields = "-json=ImportPath,Dir,Name,Export,GoFiles,CgoFiles,SFiles,Deps,ImportMap,Module"
	listed := runGo(dir, env, slices.Concat([]string{"list", "-e", "-deps", "-export", fields}, paths, slipImports)...)
	for decoder := json.NewDecoder(strings.NewReader(listed.stdout)); decoder.More(); {
		v := &victim{world: world}
		check(decoder.Decode(v))
		world[v.ImportPath] = v
	}
	changes := map[string]map[string]string{}
	for i, path := range paths {
		v := world[path]
		v.rng = rand.New(rand.NewPCG(seed, uint64(i+1)))
		if v.load() {
			v.addSlips()
			changes[path] = v.slipsThatCompile()
			v.addOtherFiles(changes[path], slices.Contains(env, "CGO_ENABLED=1"))
		}
	}
	return changes
}

// load reads and checks the package, with an empty test file for slips to go in.
func (v *victim) load() bool {
	v.sources = map[string]string{filepath.Join(v.Dir, "slip_test.go"): "package " + v.Name + "\n"}
	for _, name := range v.GoFiles {
		v.sources[filepath.Join(v.Dir, name)] = string(must(os.ReadFile(filepath.Join(v.Dir, name))))
	}
	v.edits, v.fset = map[string][]edit{}, token.NewFileSet()
	v.importer = importer.ForCompiler(v.fset, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(v.world[cmp.Or(v.ImportMap[path], path)].Export)
	})
	v.info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	var errors []types.Error
	v.files, v.types, errors = v.typeCheck(v.sources, v.info)
	return len(errors) == 0
}

func (v *victim) typeCheck(sources map[string]string, info *types.Info) (files []*ast.File, _ *types.Package, errors []types.Error) {
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		files = append(files, must(parser.ParseFile(v.fset, name, sources[name], parser.ParseComments|parser.SkipObjectResolution)))
	}
	config := types.Config{
		Error:    func(err error) { errors = append(errors, err.(types.Error)) },
		Importer: v.importer,
	}
	if v.Module != nil {
		config.GoVersion = "go" + cmp.Or(v.Module.GoVersion, "1.16")
	}
	checked, _ := config.Check(v.ImportPath, v.fset, files, info)
	return files, checked, errors
}

// add notes a slip in place of the text between two positions, unless it overlaps another or cannot have its imports.
func (v *victim) add(from, to token.Pos, text string) {
	file := v.fset.File(from)
	e := edit{start: file.Offset(from), end: file.Offset(to), text: text}
	for _, imported := range slipImports {
		if !strings.Contains(text, "@"+path.Base(imported)+".") {
			continue
		}
		scope := cmp.Or(v.types.Scope().Innermost(from), v.types.Scope())
		switch _, known := scope.LookupParent(path.Base(imported), from); known := known.(type) {
		case nil:
			// An import must not close a cycle.
			if imported == v.ImportPath || slices.Contains(v.world[imported].Deps, v.ImportPath) {
				return
			}
			e.imports = append(e.imports, imported)
		case *types.PkgName:
			if known.Imported().Path() != imported {
				return
			}
		default:
			return
		}
		e.text = strings.ReplaceAll(e.text, "@"+path.Base(imported)+".", path.Base(imported)+".")
	}
	overlaps := func(other edit) bool { return other.start < e.end && e.start < other.end }
	if !slices.ContainsFunc(v.edits[file.Name()], overlaps) {
		v.edits[file.Name()] = append(v.edits[file.Name()], e)
	}
}

// slipsThatCompile returns the changed files, after dropping the slip nearest to each type error until none is left.
// An error can be far from its cause, as that of an initialization cycle is, so later rounds drop more neighbours.
func (v *victim) slipsThatCompile() map[string]string {
	for round := 0; ; round++ {
		reach := 1<<min(max(round-5, 0), 16) - 1
		sources, ends := map[string]string{}, map[string][]int{}
		for _, file := range v.files {
			name := v.fset.File(file.Pos()).Name()
			sources[name], ends[name] = v.apply(name, v.fset.File(file.Pos()).Offset(file.Name.End()))
		}
		_, _, errors := v.typeCheck(sources, nil)
		if len(errors) == 0 {
			maps.DeleteFunc(sources, func(name, _ string) bool { return len(v.edits[name]) == 0 })
			return sources
		}
		doomed := map[string]map[int]bool{}
		for _, err := range errors {
			at := v.fset.PositionFor(err.Pos, false)
			if edits := v.edits[at.Filename]; len(edits) > 0 {
				nearest, _ := slices.BinarySearch(ends[at.Filename], at.Offset)
				if strings.Contains(err.Msg, "go1.") && edits[0].start == 0 {
					nearest = 0 // The slip that lowers the file's version.
				}
				if doomed[at.Filename] == nil {
					doomed[at.Filename] = map[int]bool{}
				}
				nearest = min(nearest, len(edits)-1)
				for i := max(nearest-reach, 0); i <= min(nearest+reach, len(edits)-1); i++ {
					doomed[at.Filename][i] = true
				}
			}
		}
		if len(doomed) == 0 {
			fatal("slips broke %s in a file without any: %v", v.ImportPath, errors[0])
		}
		for name, indices := range doomed {
			for _, i := range slices.Backward(slices.Sorted(maps.Keys(indices))) {
				v.edits[name] = slices.Delete(v.edits[name], i, i+1)
			}
		}
	}
}

// apply sorts and makes a file's edits, with their imports after the package clause, and says where each ends.
func (v *victim) apply(name string, clauseEnd int) (_ string, ends []int) {
	source, edits := v.sources[name], v.edits[name]
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	imports := ""
	for _, e := range edits {
		for _, path := range e.imports {
			if line := fmt.Sprintf("; import %q", path); !strings.Contains(imports, line) {
				imports += line
			}
		}
	}
	var out strings.Builder
	done := 0
	copyTo := func(offset int) {
		if done <= clauseEnd && clauseEnd < offset {
			out.WriteString(source[done:clauseEnd] + imports)
			done = clauseEnd
		}
		out.WriteString(source[done:offset])
	}
	for _, e := range edits {
		copyTo(e.start)
		out.WriteString(e.text)
		done, ends = e.end, append(ends, out.Len())
	}
	copyTo(len(source))
	return out.String(), ends
}
