package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A tree holds the text of files, by their paths with slashes.
type tree map[string]string

// testdataCases lays out the test data of cmd/vet or, given folders such as go/analysis/passes
// of x/tools, that of each analyzer in them, and their txtar archives. All analyzers run on all of it.
func testdataCases(folders []string, only string) (cases []vetCase) {
	trees := map[string]tree{}
	if len(folders) == 0 {
		addWorkspaces(trees, "cmd/vet", readTree(filepath.Join(goroot(), "src/cmd/vet/testdata")))
	}
	for _, folder := range folders {
		for _, path := range must(filepath.Glob(filepath.Join(folder, "*.txtar"))) {
			trees[filepath.Base(path)] = archiveTree(string(must(os.ReadFile(path))))
		}
		for _, data := range must(filepath.Glob(filepath.Join(must(filepath.Abs(folder)), "*", "testdata"))) {
			name, sources := filepath.Base(filepath.Dir(data)), tree{}
			for path, text := range readTree(data) {
				if source, ok := strings.CutPrefix(path, "src/"); strings.HasSuffix(path, ".txtar") {
					trees[name+"/"+path] = archiveTree(text)
				} else if ok {
					sources[source] = text
				}
			}
			addWorkspaces(trees, name, sources)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		if strings.Contains(name, only) {
			cases = append(cases, layOut(name, trees[name])...)
		}
	}
	return cases
}

func readTree(folder string) tree {
	files := tree{}
	check(filepath.WalkDir(folder, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[filepath.ToSlash(must(filepath.Rel(folder, path)))] = string(must(os.ReadFile(path)))
		}
		return err
	}))
	return files
}

func archiveTree(archive string) tree {
	files, sections := tree{}, archiveMarker.Split(archive, -1)
	for i, marker := range archiveMarker.FindAllStringSubmatch(archive, -1) {
		files[marker[1]] = sections[i+1]
	}
	return files
}

// addWorkspaces makes a module of each top folder, so that import paths are those of a GOPATH. It does so
// for today's language and for Go 1.21, in which loop variables are shared and much of std is too new.
func addWorkspaces(trees map[string]tree, name string, sources tree) {
	for _, language := range []string{moduleFor(nil), "1.21"} {
		files, modules := maps.Clone(sources), map[string]bool{}
		for path := range sources {
			if module, _, ok := strings.Cut(path, "/"); ok {
				modules[module] = true
			}
		}
		files["go.work"] = "go " + moduleFor(nil) + "\n"
		for _, module := range slices.Sorted(maps.Keys(modules)) {
			files["go.work"] += "use ./" + module + "\n"
			if files[module+"/go.mod"] == "" {
				files[module+"/go.mod"] = fmt.Sprintf("module %s\ngo %s\n", module, language)
			}
		}
		if len(modules) > 0 {
			trees[name+" go"+language] = files
		}
	}
}

var (
	assemblyPort = regexp.MustCompile(`(?m)(?:_|^//go:build |^// \+build )(386|arm|arm64|mips64|ppc64|s390x|riscv64|loong64)\b`)
	notNewline   = regexp.MustCompile(`.`)
	blamedLine   = regexp.MustCompile(`(?m)^(\S+\.go):(\d+):(\d+): (.*)`)
)

// layOut writes a tree, and gives a case for this machine and for each port that its assembly is meant for.
func layOut(name string, files tree) []vetCase {
	root := cachePath("vet/tree", fmt.Sprint(files))
	return remember(root+".json", func() (cases []vetCase) {
		envs := map[string][]string{runtime.GOARCH: nil}
		for path, text := range files {
			writeFile(filepath.Join(root, path), []byte(text))
			if strings.Contains(text, `import "C"`) {
				envs[runtime.GOARCH] = []string{"CGO_ENABLED=1"}
			}
			if m := assemblyPort.FindStringSubmatch(path + "\n" + text); m != nil && strings.HasSuffix(path, ".s") && m[1] != runtime.GOARCH {
				envs[m[1]] = []string{"GOOS=linux", "GOARCH=" + m[1]}
			}
		}
		for _, arch := range slices.Sorted(maps.Keys(envs)) {
			env := append(envs[arch], "GOPROXY=off")
			if packages := compiling(root, env, files, arch == runtime.GOARCH); len(packages) > 0 {
				cases = append(cases, vetCase{Name: name + " " + arch, Dir: root, Env: env, Args: packages, Key: digest(root)})
			}
		}
		return cases
	})
}

// compiling lists the packages whose Go files compile. Test data often has a few deliberate errors, which
// are mended first. For another port, only packages with assembly count.
func compiling(root string, env []string, files tree, isHost bool) []string {
	const format = `-f={{if not .Error}}{{if not .DepsErrors}}{{if or %t .SFiles}}{{.ImportPath}}{{end}}{{end}}{{end}}`
	packages := strings.Fields(runGo(root, env, "list", "-e", fmt.Sprintf(format, isHost), "work").stdout)
	for round := 0; isHost && len(packages) > 0; round++ {
		const errors = `-f={{with .Error}}{{$.ImportPath}}{{"\n"}}{{.Err}}{{"\x00"}}{{end}}`
		r := runGo(root, env, append([]string{"list", "-e", "-test", "-export", "-gcflags=-e", errors}, packages...)...)
		blamed := map[[4]string]bool{} // A package and its test both have the errors of its files.
		for report := range strings.SplitSeq(r.stdout, "\x00") {
			if round == 8 && blamedLine.MatchString(report) {
				broken := strings.TrimSuffix(strings.Fields(report)[0], "_test")
				packages = slices.DeleteFunc(packages, func(path string) bool { return path == broken })
				continue
			}
			for _, m := range slices.Backward(blamedLine.FindAllStringSubmatch(report, -1)) {
				if text, ok := files[m[1]]; ok && !blamed[[4]string(m[1:])] {
					files[m[1]] = mend(text, must(strconv.Atoi(m[2])), must(strconv.Atoi(m[3])), m[4])
					writeFile(filepath.Join(root, m[1]), []byte(files[m[1]]))
				}
				blamed[[4]string(m[1:])] = true
			}
		}
		if len(blamed) == 0 {
			break
		}
	}
	return packages
}

// mend removes one error. Where no small change does, it blanks the statement or declaration.
func mend(text string, line, column int, message string) string {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	if err != nil {
		return "package " + file.Name.Name + "\n"
	}
	lines := fset.File(file.Pos())
	if line > lines.LineCount() {
		return text // An earlier error has cost the file its text.
	}
	at := lines.Offset(lines.LineStart(line)) + column - 1
	if text[at] == ' ' {
		return text // It has been blanked for another error.
	}
	start, end := at, at
	consider := func(n ast.Node) {
		if from, to := lines.Offset(n.Pos()), lines.Offset(n.End()); from <= at && at < to {
			start, end = from, to
		}
	}
	for n := range ast.Preorder(file) {
		if block, ok := n.(*ast.BlockStmt); ok {
			for _, statement := range block.List {
				consider(statement)
			}
		} else if _, ok := n.(ast.Decl); ok {
			consider(n)
		}
	}
	if name, ok := strings.CutPrefix(message, "declared and not used: "); ok && !strings.Contains(text[start:end], "\n") {
		return text[:end] + "; _ = " + name + text[end:]
	}
	if name, ok := strings.CutSuffix(message, " redeclared in this block"); ok {
		return text[:at] + "_" + text[at+len(name):]
	}
	switch {
	case message == "missing return":
		return text[:at] + "; panic(0) " + text[at:]
	case strings.HasSuffix(message, "imported and not used"):
		return text[:at] + "_ " + text[at:]
	}
	return text[:start] + notNewline.ReplaceAllString(text[start:end], " ") + text[end:]
}
