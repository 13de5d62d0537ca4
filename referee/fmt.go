package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A formatStyle is a formatter, and the options that make gander imitate it.
type formatStyle struct {
	program      string
	theirs, ours []string
}

func styleNamed(name string) formatStyle {
	gofmt := filepath.Join(goroot(), "bin", "gofmt")
	switch name {
	case "gofmt":
		return formatStyle{gofmt, nil, nil}
	case "simplify":
		return formatStyle{gofmt, []string{"-s"}, []string{"--simplify"}}
	case "gofumpt":
		return formatStyle{must(exec.LookPath("gofumpt")), nil, []string{"--gofumpt"}}
	}
	fatal("unknown style %q", name)
	return formatStyle{}
}

// A formatCase is a source text, kept in the cache under its hash.
type formatCase struct{ origin, path string }

func fmtCommand(o *options, flags *flag.FlagSet) func([]string) bool {
	styleName := flags.String("style", "gofmt", "gofmt, simplify or gofumpt")
	count := flags.Int("n", 0, "number of scrambled files; 0 for all files as they are")
	seed := flags.Uint64("seed", 1, "seed for scrambling")
	return func(folders []string) bool {
		if len(folders) == 0 {
			folders = []string{goroot()}
		}
		style := styleNamed(*styleName)
		cases := formatCases(slices.DeleteFunc(goFilesBelow(folders), func(f string) bool { return !o.selects(f) }), *count, *seed)
		suffix := fmt.Sprintf(".%s-%.3x", *styleName, sha256.Sum256(must(os.ReadFile(style.program))))
		var t formatTally
		for batch := range slices.Chunk(cases, 2000) {
			askFormatter(style, suffix, batch)
			got := formatCopies(batch, func(dir string) result {
				return execute(goTimeout, dir, nil, o.gander, append([]string{"fmt", "--no-cache"}, style.ours...)...)
			})
			for i, c := range batch {
				t.add(o, c, c.path+suffix, got[i])
			}
		}
		score := percent(t.same, t.same+t.different)
		fmt.Printf("%s: %d of %d files identical (%.3f%%); both refuse %d; the formatter breaks %d, which gander does not\n",
			*styleName, t.same, t.same+t.different, score, t.refused, t.broken)
		return score >= o.min
	}
}

func goFilesBelow(folders []string) (files []string) {
	for _, folder := range folders {
		check(filepath.WalkDir(must(filepath.EvalSymlinks(folder)), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, ".go") {
				files = append(files, path)
			}
			return err
		}))
	}
	return files
}

// formatCases gives each file as it is, or else count scrambled ones.
func formatCases(files []string, count int, seed uint64) []formatCase {
	const largestScrambled = 100 << 10
	store := func(origin, text string) formatCase {
		path := filepath.Join(must(os.UserCacheDir()), "gander-referee", "fmt", fmt.Sprintf("%.8x.go", sha256.Sum256([]byte(text))))
		if _, err := os.Stat(path); err != nil {
			writeFile(path, []byte(text))
		}
		return formatCase{origin, path}
	}
	var cases []formatCase
	rng := rand.New(rand.NewPCG(seed, 0))
	for tries := 0; len(cases) < count && tries < 100*count; tries++ {
		file := pick(rng, files)
		if must(os.Stat(file)).Size() > largestScrambled {
			continue
		}
		if text := scramble(rng, string(must(os.ReadFile(file)))); parses(text) {
			cases = append(cases, store(file, text))
		}
	}
	if count == 0 {
		for _, file := range files {
			cases = append(cases, store(file, string(must(os.ReadFile(file)))))
		}
	}
	return cases
}

func parses(text string) bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	return err == nil
}

// askFormatter keeps the formatter's answer beside each case that has none yet. An empty answer is a refusal.
func askFormatter(style formatStyle, suffix string, cases []formatCase) {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c formatCase) bool {
		_, err := os.Stat(c.path + suffix)
		return err == nil
	})
	if len(cases) == 0 {
		return
	}
	answers := formatCopies(cases, func(dir string) result {
		r := execute(goTimeout, dir, nil, style.program, append(style.theirs, "-w", ".")...)
		if strings.Contains(r.stderr, "\ngoroutine ") {
			// It crashed on some file. Find out which.
			r.stderr = ""
			for _, file := range goFilesBelow([]string{dir}) {
				writeFile(file, must(os.ReadFile(cases[caseNumber(filepath.Base(file))].path)))
				if one := execute(goTimeout, filepath.Dir(file), nil, style.program, append(style.theirs, "-w", ".")...); one.exit != 0 {
					r.stderr += filepath.Base(file) + ":\n"
				}
			}
		}
		return r
	})
	for i, c := range cases {
		writeFile(c.path+suffix, []byte(answers[i]))
	}
}

func caseNumber(text string) (number int) {
	if _, err := fmt.Sscanf(text, "case%d.go", &number); err != nil {
		return -1
	}
	return number
}

// formatCopies runs a formatter over a module of copies. It returns what became of each, or "" if it was refused.
func formatCopies(cases []formatCase, format func(dir string) result) []string {
	dir := must(os.MkdirTemp("", "referee-fmt"))
	defer os.RemoveAll(dir)
	check(os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/cases\n\ngo 1.22\n"), 0o644))
	copyOf := func(i int) string { return filepath.Join(dir, fmt.Sprint(i), fmt.Sprintf("case%d.go", i)) }
	for i, c := range cases {
		check(os.Mkdir(filepath.Dir(copyOf(i)), 0o755))
		check(os.WriteFile(copyOf(i), must(os.ReadFile(c.path)), 0o644))
	}
	r := format(dir)
	if r.exit < 0 || r.exit > 2 {
		fatal("the formatter crashed:\n%s", r.stderr)
	}
	texts := make([]string, len(cases))
	for i := range cases {
		texts[i] = string(must(os.ReadFile(copyOf(i))))
	}
	// After a line directive the name of the file changes, but that of its folder does not.
	for line := range strings.Lines(r.stdout + r.stderr) {
		var i int
		if _, err := fmt.Sscanf(line, "%d/", &i); err == nil && i < len(texts) {
			texts[i] = ""
		} else if i = caseNumber(line); i >= 0 {
			texts[i] = ""
		}
	}
	for i, text := range texts {
		if source := string(must(os.ReadFile(cases[i].path))); text == source && strings.Contains(text, "line ") && !parses(text) {
			texts[i] = ""
		}
	}
	return texts
}

type formatTally struct{ same, different, refused, broken int }

func (t *formatTally) add(o *options, c formatCase, answerPath, got string) {
	switch want := string(must(os.ReadFile(answerPath))); {
	case want == "" && got == "":
		t.refused++
	case want == got:
		t.same++
	case want != "" && !parses(want) && (got == "" || parses(got)):
		t.broken++
	default:
		if t.different++; t.different <= o.show {
			fmt.Printf("%s\n  input  %s\n  answer %s\n%s", c.origin, c.path, answerPath, firstDifference(want, got))
		}
	}
}

func firstDifference(want, got string) string {
	wantLines, gotLines := strings.SplitAfter(want, "\n"), strings.SplitAfter(got, "\n")
	i := 0
	for i+1 < min(len(wantLines), len(gotLines)) && wantLines[i] == gotLines[i] {
		i++
	}
	return fmt.Sprintf("  line %d\n    want %q\n    got  %q\n", i+1, wantLines[i], gotLines[i])
}
