package main

import (
	"cmp"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const helloWorld = `package main

import (
	"fmt"
	"net/http"
)

func main() {
	http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintln(w, "hello", r.URL.Path) })
	fmt.Println(http.ListenAndServe("localhost:8080", nil))
}
`

var tenPlatforms = strings.Fields(`linux/amd64 linux/386 linux/arm linux/arm64 linux/ppc64le linux/s390x
	darwin/amd64 darwin/arm64 windows/amd64 windows/arm64`)

var toolNames = [...]string{"gander", "go/types", "go build", "go vet"}

// A subject is some code to measure, with a file in it to edit.
type subject struct {
	name, dir, file string
	patterns        []string
}

// A cost is zero if it was not measured.
type cost struct{ seconds, mebibytes float64 }

type row struct {
	subject, scenario string
	costs             [len(toolNames)]cost
}

type reporter struct {
	*options
	runs             int
	build, vet, slow bool
	scratch          string
}

// reportCommand prints the table of docs/performance.md, and can draw the README's chart.
func reportCommand(o *options, fs *flag.FlagSet) func([]string) bool {
	r := reporter{options: o}
	fs.IntVar(&r.runs, "n", 7, "runs of gander for each figure")
	fs.BoolVar(&r.build, "build", true, "measure go build")
	fs.BoolVar(&r.vet, "vet", true, "measure go vet")
	fs.BoolVar(&r.slow, "slow", false, "measure the go command on ten platforms, which takes hours")
	chart := fs.String("chart", "", "write an SVG chart of std cmd to this file")
	return func(modules []string) bool {
		r.scratch = must(os.MkdirTemp("", "gander-report"))
		defer os.RemoveAll(r.scratch)
		hello := filepath.Join(r.scratch, "hello")
		writeFile(filepath.Join(hello, "go.mod"), []byte("module hello\n\ngo 1.22\n"))
		writeFile(filepath.Join(hello, "main.go"), []byte(helloWorld))
		subjects := []subject{
			{"hello world", hello, filepath.Join(hello, "main.go"), []string{"."}},
			{"std cmd", hello, filepath.Join(goroot(), "src/net/url/url.go"), []string{"std", "cmd"}},
		}
		for _, dir := range modules {
			dir = must(filepath.Abs(dir))
			subjects = append(subjects, subject{filepath.Base(dir), dir, leafFile(dir), []string{"./..."}})
		}
		fmt.Printf("| Code | Run | %s |\n|%s\n", strings.Join(toolNames[:], " | "), strings.Repeat("---|", 2+len(toolNames)))
		for _, s := range subjects {
			if !o.selects(s.name) {
				continue
			}
			rows := r.measure(s)
			for _, row := range rows {
				fmt.Println(row)
			}
			if s.name == "std cmd" && *chart != "" {
				writeFile(*chart, drawChart(rows))
			}
		}
		return true
	}
}

// leafFile picks a file with a function in the largest package that no other one imports.
func leafFile(dir string) string {
	packages := goList(dir, "./...")
	imported := map[string]bool{}
	for _, p := range packages {
		for _, path := range p.Imports {
			imported[path] = true
		}
	}
	slices.SortStableFunc(packages, func(a, b *listedPackage) int { return cmp.Compare(len(b.GoFiles), len(a.GoFiles)) })
	hasBody := func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Body != nil
	}
	for _, p := range packages {
		for _, name := range p.GoFiles {
			path := filepath.Join(p.Dir, name)
			if !imported[p.ImportPath] && slices.ContainsFunc(must(parser.ParseFile(token.NewFileSet(), path, nil, 0)).Decls, hasBody) {
				return path
			}
		}
	}
	fatal("%s has no package with a function that nothing imports", dir)
	return ""
}

func (r reporter) measure(s subject) []row {
	caches := must(os.MkdirTemp(r.scratch, "caches"))
	gander := func(flags func() []string) cost {
		return typical(r.runs, func() cost {
			args := slices.Concat([]string{"check", "--no-tests"}, flags(), s.patterns)
			return costOf(succeeded(r.runGander(s.dir, []string{"GANDER_CACHE=" + filepath.Join(caches, "gander")}, args...)))
		})
	}
	// The tools have a cache each, which their first run finds empty.
	goTools := func(runs int, env []string, flags func() []string) (build, vet cost) {
		run := func(cache string, command ...string) result {
			return runGo(s.dir, append(env, "GOCACHE="+filepath.Join(caches, cache)), slices.Concat(command, flags(), s.patterns)...)
		}
		if r.build {
			build = typical(runs, func() cost { return costOf(succeeded(run("build", "list", "-export", "-pgo=off"))) })
		}
		if r.vet {
			vet = typical(runs, func() cost { return costOf(run("vet", "vet")) }) // it may have remarks
		}
		return build, vet
	}
	fixed := func(flags ...string) func() []string { return func() []string { return flags } }
	src := string(must(os.ReadFile(s.file)))
	body := lastBody(src)
	edit := func() []string {
		return []string{writeOverlay(caches, s.file, fmt.Sprintf("%s println(%d);%s", src[:body], rand.IntN(1<<30), src[body:]))}
	}

	cold := row{s.name, "cold", [...]cost{gander(fixed("--no-cache")), r.peerCost(s), {}, {}}}
	cold.costs[2], cold.costs[3] = goTools(1, nil, fixed())
	unchanged := row{s.name, "unchanged", [...]cost{gander(fixed()), {}, {}, {}}}
	unchanged.costs[2], unchanged.costs[3] = goTools(3, nil, fixed())
	edited := row{s.name, "after an edit", [...]cost{gander(edit), {}, {}, {}}}
	edited.costs[2], edited.costs[3] = goTools(1, nil, edit)
	ten := row{s.name, "ten platforms", [...]cost{gander(fixed("--no-cache", "--target="+strings.Join(tenPlatforms, ","))), {}, {}, {}}}
	if r.slow {
		ten.costs[2], ten.costs[3] = cold.costs[2], cold.costs[3]
		for _, platform := range tenPlatforms[1:] {
			goos, goarch, _ := strings.Cut(platform, "/")
			build, vet := goTools(1, []string{"GOOS=" + goos, "GOARCH=" + goarch}, fixed())
			ten.costs[2], ten.costs[3] = ten.costs[2].then(build), ten.costs[3].then(vet)
		}
	}
	return []row{cold, unchanged, edited, ten}
}

// peerCost gives the peer the same advantages as bench does. Outside GOROOT, both check dependencies in full.
func (r reporter) peerCost(s subject) cost {
	var patterns []string
	for _, p := range goList(s.dir, append([]string{"-deps"}, s.patterns...)...) {
		if !p.DepOnly || p.Module != nil {
			patterns = append(patterns, p.ImportPath)
		}
	}
	_, _, frugal := runPeer(s.dir, "100", patterns)
	return typical(3, func() cost {
		seconds, _, _ := runPeer(s.dir, "800", patterns)
		return cost{seconds, costOf(frugal).mebibytes}
	})
}

func costOf(r result) cost { return cost{r.wall.Seconds(), float64(r.peakKiB) / 1024} }

func (c cost) then(next cost) cost {
	return cost{c.seconds + next.seconds, max(c.mebibytes, next.mebibytes)}
}

// typical returns the run with the median time.
func typical(runs int, run func() cost) cost {
	var costs []cost
	for range runs {
		costs = append(costs, run())
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
	return costs[runs/2]
}

func (c cost) time() string {
	if c.seconds < 1 {
		return fmt.Sprintf("%.0f ms", 1000*c.seconds)
	}
	return fmt.Sprintf("%.1f s", c.seconds)
}

func (r row) String() string {
	cells := []string{r.subject, r.scenario}
	for _, c := range r.costs {
		cell := ""
		if c.seconds > 0 {
			cell = fmt.Sprintf("%s, %.0f MiB", c.time(), c.mebibytes)
		}
		cells = append(cells, cell)
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

// drawChart gives each scenario that has something to compare a group of bars, on a scale of its own.
func drawChart(rows []row) []byte {
	const width, left, longest, step = 720, 90, 540, 22
	var body strings.Builder
	y := 0
	text := func(x int, style, words string) {
		fmt.Fprintf(&body, "<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, style, html.EscapeString(words))
	}
	for _, r := range rows {
		slowest := slices.MaxFunc(r.costs[:], func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
		if slowest == r.costs[0] {
			continue
		}
		y += step + 6
		text(10, ` font-weight="bold"`, r.subject+", "+r.scenario)
		for i, c := range r.costs {
			if c.seconds == 0 {
				continue
			}
			y += step
			length, color := max(1, int(longest*c.seconds/slowest.seconds)), "#9aa4af"
			if i == 0 {
				color = "#1a7f37"
			}
			text(10, "", toolNames[i])
			fmt.Fprintf(&body, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"15\" fill=\"%s\"/>\n", left, y-12, length, color)
			text(left+length+8, "", c.time())
		}
	}
	const frame = `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="14">
<rect width="100%%" height="100%%" fill="white"/>
%s</svg>
`
	return fmt.Appendf(nil, frame, width, y+step, body.String())
}
