package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// A vetReport is a finding whose position is as the tools print it.
type vetReport struct {
	Analyzer, Position, Message string
}

// A vetCase is one run of both tools, on packages that compile.
type vetCase struct {
	Name, Dir string
	Env, Args []string
	// StandIns is the folder of an overlay's files, each below its own absolute path. Vet reports them there.
	StandIns string
	// Key changes with the text of the packages, so that vet's answer can be kept.
	Key string
}

// A vetAnswer is what go vet says. It has no opinion of the packages that it could not check.
type vetAnswer struct {
	Findings []vetReport
	Failed   []string
}

func vetCommand(o *options, fs *flag.FlagSet) func([]string) bool {
	name := fs.String("case", "", "run only cases whose name contains this")
	count := fs.Int("n", 10, "number of packages to put slips in")
	seed := fs.Uint64("seed", 1, "random seed")
	cgo := fs.Bool("cgo", false, "turn cgo on for slips and packages")
	return func(args []string) bool {
		var env []string
		if *cgo {
			env = []string{"CGO_ENABLED=1"}
		}
		var cases []vetCase
		switch part := append(args, "")[0]; part {
		case "testdata":
			cases = testdataCases(args[1:], *name)
		case "programs":
			cases = programCases()
		case "slips":
			cases = slipCases(o.dir, env, orStd(args[1:]), *count, *seed)
		case "packages":
			cases = []vetCase{{Name: o.dir, Dir: o.dir, Env: env, Args: orStd(args[1:]), Key: digest(o.dir)}}
		default:
			fatal("usage: referee vet [flags] testdata|programs|slips|packages [args]")
		}
		var score tally
		var crashed atomic.Bool
		each(cases, func(c vetCase) {
			if strings.Contains(c.Name, *name) && !c.compare(o, &score) {
				crashed.Store(true)
			}
		})
		return score.finish(o) && !crashed.Load()
	}
}

// programCases has the programs of GOROOT/test that compile, a few hundred at a time.
func programCases() (cases []vetCase) {
	valid := map[string][]string{}
	for _, c := range loadSuite(filepath.Join(goroot(), "test")) {
		if !c.Want.Rejected {
			valid[c.Module] = append(valid[c.Module], "suite"+strings.TrimPrefix(c.Package, "."))
		}
	}
	for module, packages := range valid {
		for some := range slices.Chunk(packages, 200) {
			cases = append(cases, vetCase{Name: some[0] + " and on", Dir: module, Args: some})
		}
	}
	return cases
}

// slipCases has a case for each package with slips, which are applied through an overlay.
func slipCases(dir string, env, patterns []string, count int, seed uint64) (cases []vetCase) {
	for path, files := range seedSlips(dir, env, patterns, count, seed) {
		home, replace := cachePath("vet/slips", fmt.Sprint(files)), map[string]string{}
		for file, text := range files {
			replace[file] = filepath.Join(home, file)
			writeFile(replace[file], []byte(text))
		}
		overlay := filepath.Join(home, "overlay.json")
		writeFile(overlay, must(json.Marshal(map[string]any{"Replace": replace})))
		cases = append(cases, vetCase{Name: path, Dir: dir, Env: env, Args: []string{"-overlay=" + overlay, path}, StandIns: home})
	}
	return cases
}

var vetFailure = regexp.MustCompile(`(?m)^# ([^\s[]+?)(?:_test)?(?: \[\S+\])?$`)

func (c vetCase) askVet() vetAnswer {
	key := fmt.Sprint(c.Dir, c.Env, c.Args, c.Key, os.Getenv("GOOS"), os.Getenv("GOARCH"))
	return remember(cachePath("vet/answer", key), func() (answer vetAnswer) {
		r := runGo(c.Dir, c.Env, append([]string{"vet", "-json"}, c.Args...)...)
		for _, m := range vetFailure.FindAllStringSubmatch(r.stderr, -1) {
			answer.Failed = append(answer.Failed, m[1])
		}
		if r.exit != 0 && len(answer.Failed) == 0 {
			fatal("go vet failed on %s:\n%s", c.Name, r.stderr)
		}
		for decoder := json.NewDecoder(strings.NewReader(r.stdout)); ; {
			var packages map[string]map[string]json.RawMessage
			if err := decoder.Decode(&packages); err == io.EOF {
				return answer
			} else {
				check(err)
			}
			for _, analyzers := range packages {
				for analyzer, raw := range analyzers {
					var reports []struct{ Posn, Message string }
					if json.Unmarshal(raw, &reports) != nil {
						continue // The analyzer gave up, and says why in an object.
					}
					for _, it := range reports {
						answer.Findings = append(answer.Findings, vetReport{analyzer, strings.TrimPrefix(it.Posn, c.StandIns), it.Message})
					}
				}
			}
		}
	})
}

// compare adds both tools' findings to the score, and says whether gander ran to its end.
// A compile error counts as a finding that vet lacks.
func (c vetCase) compare(o *options, score *tally) bool {
	want := c.askVet()
	if len(want.Failed) > 0 {
		fmt.Printf("note: go vet cannot check %s, in %s\n", strings.Join(slices.Compact(want.Failed), " "), c.Name)
	}
	args := slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return slices.Contains(want.Failed, arg) })
	if !slices.ContainsFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }) {
		return true
	}
	// Both tools run unsafeptr on std only if they are given a flag of vet's. For go, -json is one.
	args = append([]string{"-composites.whitelist"}, args...)
	r := execute(goTimeout, c.Dir, c.Env, o.gander, append([]string{"vet", "--no-cache", "--format=json"}, args...)...)
	var got []vetReport
	for line := range strings.Lines(r.stdout) {
		var d struct {
			Code, Message string
			Location      struct{ Position string }
		}
		check(json.Unmarshal([]byte(line), &d))
		if d.Code != "MissingMain" { // The linker's complaint; vet does not link.
			got = append(got, vetReport{d.Code, d.Location.Position, d.Message})
		}
	}
	score.add(c.Name, c.findings(want.Findings), c.findings(got))
	if r.exit < 0 || r.exit > 1 {
		fmt.Printf("exit %d | cd %s && %s gander vet %.300s\n%.400s\n", r.exit, c.Dir, strings.Join(c.Env, " "), strings.Join(args, " "), r.stderr)
		return false
	}
	return true
}

var vetPosition = regexp.MustCompile(`^(.*?)(?::(\d+))?(?::(\d+))?$`)

// findings has each report once: vet repeats one for each way that it came to it.
func (c vetCase) findings(reports []vetReport) []finding {
	distinct := map[finding]bool{}
	for _, it := range reports {
		m := vetPosition.FindStringSubmatch(it.Position)
		line, _ := strconv.Atoi(m[2])
		column, _ := strconv.Atoi(m[3])
		if !filepath.IsAbs(m[1]) {
			m[1] = filepath.Join(c.Dir, m[1])
		}
		distinct[finding{m[1], line, column, it.Message, it.Analyzer}] = true
	}
	return slices.Collect(maps.Keys(distinct))
}
