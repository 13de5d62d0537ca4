package main

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// defaultLinters are the linters of golangci-lint that gander has.
var defaultLinters = []string{"errcheck", "govet", "ineffassign", "staticcheck", "unused"}

// A lintRun is one input that both linters get.
type lintRun struct {
	dir        string
	patterns   []string
	configured bool // by the folder's own .golangci file
}

func lintCommand(o *options, flags *flag.FlagSet) func([]string) bool {
	peer := flags.String("golangci", "golangci-lint", "the peer's binary")
	configured := flags.Bool("config", false, "obey each module's own configuration")
	patterns := flags.String("packages", "./...", "patterns, with spaces between")
	seed := flags.Uint64("seed", 0, "unless 0, the random seed of slips, which are put in a copy of each module")
	peerOnly := flags.Bool("prepare", false, "only compute and keep the peer's answers")
	return func(modules []string) bool {
		if len(modules) == 0 {
			modules = []string{o.dir}
		}
		addLintSlips()
		var score tally
		for _, module := range modules { // One at a time: the peer takes all cores, and gigabytes.
			run := lintRun{must(filepath.EvalSymlinks(must(filepath.Abs(module)))), strings.Fields(*patterns), *configured}
			if *seed != 0 {
				run.dir = must(filepath.EvalSymlinks(withSlips(run.dir, run.patterns, *seed)))
			}
			want := run.peerFindings(*peer)
			if *peerOnly {
				fmt.Printf("%s: %d findings\n", module, len(want))
				continue
			}
			score.add(run.dir, want, run.ganderFindings(o))
		}
		return *peerOnly || score.finish(o)
	}
}

func (r lintRun) arguments(first ...string) []string {
	if !r.configured {
		first = append(first, "--no-config")
	}
	return append(first, r.patterns...)
}

var lintLine = regexp.MustCompile(`(?s)^(.+?):(\d+)(?::(\d+))?: (.*) \((\w+)\)\n$`)

func (r lintRun) ganderFindings(o *options) (all []finding) {
	ran := execute(goTimeout, r.dir, nil, o.gander, r.arguments("lint", "--no-cache", "--format=go")...)
	if ran.exit < 0 || ran.exit > 1 {
		fatal("gander lint ended with status %d in %s:\n%.2000s", ran.exit, r.dir, ran.stderr)
	}
	var entries []string
	for line := range strings.Lines(ran.stdout) {
		if position.MatchString(line) || entries == nil {
			entries = append(entries, "")
		}
		entries[len(entries)-1] += line // A message may have several lines.
	}
	for _, entry := range entries {
		parts := lintLine.FindStringSubmatch(entry)
		if parts == nil {
			all = append(all, finding{Text: strings.TrimSpace(entry), Check: "compile error"})
			continue
		}
		column, _ := strconv.Atoi(parts[3]) // It is 0 if there is none.
		all = append(all, r.finding(parts[1], must(strconv.Atoi(parts[2])), column, parts[4], parts[5]))
	}
	return all
}

var checkName = regexp.MustCompile(`^\w+`)

// finding names the check as "errcheck", "staticcheck/SA1019" or "govet/printf".
func (r lintRun) finding(file string, line, column int, text, linter string) finding {
	if linter == "staticcheck" || linter == "govet" {
		linter += "/" + checkName.FindString(text)
	}
	return finding{strings.TrimPrefix(filepath.Clean(file), r.dir+"/"), line, column, text, linter}
}

// peerFindings runs golangci-lint with its caps off, unless its answer for these very files is kept.
func (r lintRun) peerFindings(peer string) []finding {
	version := execute(goTimeout, r.dir, nil, peer, "version").stdout
	path := cachePath("lint/answer", r.arguments(version, r.dir, digest(r.dir))...)
	return remember(path, func() (all []finding) {
		linters := r.enabledLinters(peer)
		scratch := must(os.MkdirTemp("", "referee"))
		defer os.RemoveAll(scratch)
		output := filepath.Join(scratch, "issues.json")
		ran := execute(4*goTimeout, r.dir, nil, peer, r.arguments("run", "--enable-only="+strings.Join(linters, ","),
			"--max-issues-per-linter=0", "--max-same-issues=0", "--uniq-by-line=false", "--fix=false", "--timeout=0",
			"--allow-parallel-runners", "--issues-exit-code=0", "--path-mode=abs", "--output.json.path="+output)...)
		if ran.exit != 0 {
			fatal("%s failed in %s:\n%.2000s", peer, r.dir, ran.stderr)
		}
		var report struct {
			Issues []struct {
				FromLinter, Text string
				Pos              struct {
					Filename     string
					Line, Column int
				}
			}
		}
		check(json.Unmarshal(must(os.ReadFile(output)), &report))
		for _, issue := range report.Issues {
			if issue.FromLinter == "typecheck" { // It hides all other findings.
				fatal("%s does not compile: %s: %s", r.dir, issue.Pos.Filename, issue.Text)
			}
			if slices.Contains(linters, issue.FromLinter) { // Formatters run whatever is enabled.
				all = append(all, r.finding(issue.Pos.Filename, issue.Pos.Line, issue.Pos.Column, issue.Text, issue.FromLinter))
			}
		}
		return all
	})
}

// enabledLinters asks the peer which of the default linters the configuration turns on.
func (r lintRun) enabledLinters(peer string) (names []string) {
	if !r.configured {
		return defaultLinters
	}
	var linters struct{ Enabled []struct{ Name string } }
	check(json.Unmarshal([]byte(execute(goTimeout, r.dir, nil, peer, "linters", "--json").stdout), &linters))
	for _, linter := range linters.Enabled {
		if slices.Contains(defaultLinters, linter.Name) {
			names = append(names, linter.Name)
		}
	}
	return names
}

// digest sums up the files below dir that a linter reads.
func digest(dir string) string {
	if strings.HasPrefix(dir, goroot()) {
		return goVersion()
	}
	sum := sha256.New()
	check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && lintInput.MatchString(entry.Name()) {
			fmt.Fprintf(sum, "%s\x00%s\x00", path, must(os.ReadFile(path)))
		}
		return err
	}))
	return string(sum.Sum(nil))
}

var lintInput = regexp.MustCompile(`\.(go|s|mod|work)$|^\.golangci\.`)
