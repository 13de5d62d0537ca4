package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// markedCommand runs files for a language version that the toolchain lacks:
// exactly the lines that end in "// ERROR" must be reported.
func markedCommand(o *options, fs *flag.FlagSet) func([]string) bool {
	lang := fs.String("lang", "go1.27", "language version")
	return func(folders []string) bool {
		files, agreed := filesIn(o, folders, "*.go"), 0
		for _, path := range files {
			var want, got []string
			for i, line := range strings.Split(string(must(os.ReadFile(path))), "\n") {
				if strings.HasSuffix(line, "// ERROR") {
					want = append(want, fmt.Sprint(i+1))
				}
			}
			r := o.runGander(filepath.Dir(path), nil, "check", "--format=go", "--lang="+*lang, filepath.Base(path))
			for _, e := range parseErrors(r.stdout) {
				got = append(got, strings.Split(e, ":")[1])
			}
			slices.Sort(want)
			slices.Sort(got)
			if slices.Equal(want, slices.Compact(got)) && r.exit == min(len(want), 1) {
				agreed++
			} else {
				fmt.Printf("--- %s: want errors on lines %v, got exit %d\n%s", path, want, r.exit, r.stdout+r.stderr)
			}
		}
		fmt.Printf("%d of %d files agree\n", agreed, len(files))
		return percent(agreed, len(files)) >= o.min
	}
}
