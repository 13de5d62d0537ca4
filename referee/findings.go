package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A finding is one remark of a linter. Two tools agree on it if all its fields are equal.
type finding struct {
	File         string
	Line, Column int
	Text, Check  string
}

func (f finding) String() string {
	return fmt.Sprintf("%s:%d:%d: %s [%s]", f.File, f.Line, f.Column, f.Text, f.Check)
}

// An outcome says which of the two tools made a finding.
type outcome int

const (
	byBoth outcome = iota
	byPeerAlone
	byGanderAlone
)

var outcomeNames = [...]string{"agreed", "missed", "extra"}

type comparedFinding struct {
	finding
	input   string
	outcome outcome
}

// A tally collects, from concurrent workers, the findings of a peer and of gander.
type tally struct {
	mu  sync.Mutex
	all []comparedFinding
}

// add compares the peer's findings on one input with gander's. A finding that is repeated counts each time.
func (t *tally) add(input string, want, got []finding) {
	t.mu.Lock()
	defer t.mu.Unlock()
	unmatched := map[finding]int{}
	for _, f := range got {
		unmatched[f]++
	}
	for _, f := range want {
		result := byPeerAlone
		if unmatched[f] > 0 {
			unmatched[f]--
			result = byBoth
		}
		t.all = append(t.all, comparedFinding{f, input, result})
	}
	for f, n := range unmatched {
		t.all = append(t.all, slices.Repeat([]comparedFinding{{f, input, byGanderAlone}}, n)...)
	}
}

// outcomes counts findings by outcome.
type outcomes [len(outcomeNames)]int

func (c outcomes) total() int { return c[byBoth] + c[byPeerAlone] + c[byGanderAlone] }

// share is the percentage of all findings, of either tool, that both made.
func (c outcomes) share() float64 { return percent(c[byBoth], c.total()) }

func (c outcomes) String() string {
	return fmt.Sprintf("%6.2f%% of %d: %d missed, %d extra", c.share(), c.total(), c[byPeerAlone], c[byGanderAlone])
}

// finish prints some disagreements, the score of each check that has any, and the headline.
// The -only flag selects checks here: it is a list of parts of their names, with commas between.
func (t *tally) finish(o *options) bool {
	parts := strings.Split(o.only, ",")
	selected := slices.DeleteFunc(t.all, func(f comparedFinding) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(f.Check, part) })
	})
	slices.SortFunc(selected, func(a, b comparedFinding) int {
		return cmp.Or(cmp.Compare(a.Check, b.Check), cmp.Compare(a.input, b.input), cmp.Compare(a.File, b.File),
			a.Line-b.Line, a.Column-b.Column, int(a.outcome-b.outcome), cmp.Compare(a.Text, b.Text))
	})
	var overall outcomes
	checks := map[string]outcomes{}
	for _, f := range selected {
		counts := checks[f.Check]
		if f.outcome != byBoth && counts.total()-counts[byBoth] < o.show {
			fmt.Printf("%-6s | %s | %v\n", outcomeNames[f.outcome], f.input, f.finding)
		}
		counts[f.outcome]++
		overall[f.outcome]++
		checks[f.Check] = counts
	}
	if overall.total() == 0 {
		fmt.Println("neither tool found anything")
		return o.min == 0
	}
	exact := 0
	for _, name := range slices.Sorted(maps.Keys(checks)) {
		if counts := checks[name]; counts[byBoth] == counts.total() {
			exact++
		} else {
			fmt.Printf("%-20s %v\n", name, counts)
		}
	}
	fmt.Printf("%d checks fired, %d without a difference; identical findings: %v\n", len(checks), exact, overall)
	return overall.share() >= o.min
}
