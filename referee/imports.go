package main

import (
	"bytes"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// importsCommand compares `gander fmt --imports` with goimports, on files as they are and without their imports.
func importsCommand(o *options, flags *flag.FlagSet) func([]string) bool {
	count := flags.Int("n", 200, "number of files")
	seed := flags.Uint64("seed", 1, "seed for choosing them")
	return func(modules []string) bool {
		goimports := must(exec.LookPath("goimports"))
		files := slices.DeleteFunc(builtFiles(modules), func(file string) bool { return !o.selects(file) })
		rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
		files = files[:min(*count, len(files))]

		theirs := func(file, text string) string {
			return remember(cachePath("goimports", file, text), func() string { return filter(file, text, goimports, "-srcdir", file) })
		}
		ours := func(file, text string) string {
			return filter(file, text, o.gander, "fmt", "--imports", "--stdin-path", file)
		}
		var identical, weRestore, theyRestore, shown int
		show := func(format string, args ...any) {
			if shown++; shown <= o.show {
				fmt.Printf(format, args...)
			}
		}
		for _, file := range files {
			text := string(must(os.ReadFile(file)))
			if want, got := theirs(file, text), ours(file, text); want == got {
				identical++
			} else {
				show("%s, as it is\n%s", file, firstDifference(want, got))
			}
			bare := withoutImports(text)
			want, got := theirs(file, bare), ours(file, bare)
			if compilesAs(file, text, want) {
				theyRestore++
			}
			if compilesAs(file, text, got) {
				weRestore++
			} else {
				show("%s, without imports, is not restored\n%s", file, firstDifference(text, got))
			}
		}
		fmt.Printf("%d files: %d identical when intact; without imports, gander restores %d and goimports %d\n",
			len(files), identical, weRestore, theyRestore)
		return weRestore >= theyRestore && percent(identical, len(files)) >= o.min
	}
}

// builtFiles lists the files with imports that the go command builds or tests in each module.
func builtFiles(modules []string) (files []string) {
	const each = "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}{{range .TestGoFiles}}{{$.Dir}}/{{.}}\n{{end}}{{range .XTestGoFiles}}{{$.Dir}}/{{.}}\n{{end}}"
	for _, module := range modules {
		for line := range strings.Lines(runGo(module, nil, "list", "-e", "-f", each, "./...").stdout) {
			if file := strings.TrimSpace(line); file != "" && len(importsOf(string(must(os.ReadFile(file))))) > 0 {
				files = append(files, file)
			}
		}
	}
	return files
}

// filter gives text to a program on its standard input, in the folder of file.
func filter(file, text, program string, args ...string) string {
	var out bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout = filepath.Dir(file), strings.NewReader(text), &out
	cmd.Env = append(cmd.Environ(), "GOPROXY=off", "GOFLAGS=")
	if cmd.Run() != nil {
		return ""
	}
	return out.String()
}

// importsOf returns the imports that are used by name. Their positions are offsets plus one.
func importsOf(text string) []*ast.ImportSpec {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly)
	return slices.DeleteFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		return spec.Path.Value == `"C"` || spec.Name != nil && (spec.Name.Name == "_" || spec.Name.Name == ".")
	})
}

func withoutImports(text string) string {
	for _, spec := range slices.Backward(importsOf(text)) {
		before, after := text[:spec.Pos()-1], text[spec.End()-1:]
		text = strings.TrimSuffix(before, "import ") + after
	}
	return text
}

// compilesAs reports whether restored compiles in the place of file, whose own text is original.
func compilesAs(file, original, restored string) bool {
	summary := func(text string) (imports []string) {
		for _, spec := range importsOf(text) {
			imports = append(imports, text[spec.Pos()-1:spec.End()-1])
		}
		return slices.Sorted(slices.Values(imports))
	}
	if len(summary(restored)) < len(slices.Compact(summary(original))) {
		return false
	}
	return slices.Equal(summary(original), summary(restored)) || remember(cachePath("restored", file, restored), func() bool {
		home := must(os.MkdirTemp("", "referee-imports"))
		defer os.RemoveAll(home)
		build := []string{"build", "-o", filepath.Join(home, "built")}
		if strings.HasSuffix(file, "_test.go") {
			build = []string{"test", "-c", "-vet=off", "-o", filepath.Join(home, "built")}
		}
		return runGo(filepath.Dir(file), []string{"GOPROXY=off"}, append(build, writeOverlay(home, file, restored), ".")...).exit == 0
	})
}
