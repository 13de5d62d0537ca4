package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// completion cuts random identifiers to 0, 1 and 3 letters, and asks both servers to complete them. It passes if
// gander has the right name first, and among the first five, at least as often as gopls. With -rest=false the rest of
// the line goes too, as if it had yet to be typed.
func (c *contest) completion(n int, keepsRest bool) bool {
	sample := c.identifiers()
	sample = sample[:min(n, len(sample))]
	slices.SortStableFunc(sample, func(a, b identifier) int { return cmp.Compare(a.path, b.path) })
	var key strings.Builder
	for _, id := range sample {
		fmt.Fprintln(&key, id.name, c.place(id.path, id.at))
	}
	ours := c.complete(c.ours, sample, keepsRest)
	// Times are compared side by side, but ranks can be kept.
	var theirs []guess
	if c.keepsAnswers {
		theirs = remember(cachePath("completion", key.String(), fmt.Sprint(keepsRest)), func() []guess { return c.complete(c.theirs, sample, keepsRest) })
	} else {
		theirs = c.complete(c.theirs, sample, keepsRest)
	}

	shown := 0
	for i, mine := range ours {
		if id := sample[i/len(cuts)]; mine.Rank > 5 && theirs[i].Rank == 1 && shown < c.show {
			shown++
			fmt.Printf("--- %s cut to %d at %s: gander has first %s\n", id.name, mine.Letters, c.place(id.path, id.at), mine.First)
		}
	}
	passed := true
	for _, letters := range cuts {
		for _, top := range []int{1, 5} {
			share := func(all []guess) float64 {
				hits := slices.DeleteFunc(slices.Clone(all), func(g guess) bool { return g.Letters != letters || g.Rank > top })
				return percent(len(hits), len(sample))
			}
			fmt.Printf("completion, %d letters, among the first %d: gander %5.1f%%, gopls %5.1f%%\n", letters, top, share(ours), share(theirs))
			passed = passed && share(ours) >= share(theirs)
		}
	}
	for _, percentile := range []int{50, 95} {
		wait := func(all []guess) float64 {
			sorted := slices.SortedFunc(slices.Values(all), func(a, b guess) int { return cmp.Compare(a.Milliseconds, b.Milliseconds) })
			return sorted[len(sorted)*percentile/100].Milliseconds
		}
		fmt.Printf("completion, %dth percentile, ms: gander %.1f, gopls %.1f: %.1fx\n", percentile, wait(ours), wait(theirs), wait(theirs)/wait(ours))
	}
	return passed
}

var cuts = []int{0, 1, 3}

// A guess is one answer of a server. Its rank counts from one, and is huge if the right name is missing.
type guess struct {
	Letters, Rank int
	First         string
	Milliseconds  float64
}

func (c *contest) complete(command []string, sample []identifier, keepsRest bool) (guesses []guess) {
	s := c.start(command)
	defer s.stop()
	var path, src string
	for version, id := range sample {
		if id.path != path {
			if path != "" {
				s.notify("textDocument/didClose", object{"textDocument": object{"uri": uriOf(path)}})
			}
			path, src = id.path, string(must(os.ReadFile(id.path)))
			s.open(path, src)
			s.call("textDocument/hover", id.params("context", nil)) // Loading is not what is timed.
		}
		start := offsetAt(src, id.at)
		rest := src[start+len(id.name):]
		if !keepsRest {
			rest = rest[strings.IndexByte(rest+"\n", '\n'):]
		}
		for i, letters := range cuts {
			typed := string([]rune(id.name)[:min(letters, utf8.RuneCountInString(id.name))])
			text := src[:start] + typed + rest
			began := time.Now()
			s.replace(path, 1+version*len(cuts)+i, text)
			labels := s.completions(path, pointAt(text, start+len(typed)))
			g := guess{letters, slices.Index(labels, id.name) + 1, strings.Join(labels[:min(3, len(labels))], " "), time.Since(began).Seconds() * 1000}
			g.Rank = cmp.Or(g.Rank, 1<<30)
			guesses = append(guesses, g)
		}
	}
	return guesses
}

// completions returns the labels in the order that an editor would show them.
func (s *server) completions(path string, at point) (labels []string) {
	type item struct{ Label, SortText string }
	var list struct{ Items []item }
	if m := s.call("textDocument/completion", object{"textDocument": object{"uri": uriOf(path)}, "position": at}); m.Result != nil {
		check(json.Unmarshal(m.Result, &list))
	}
	slices.SortStableFunc(list.Items, func(a, b item) int { return cmp.Compare(a.SortText, b.SortText) })
	for _, item := range list.Items {
		labels = append(labels, item.Label)
	}
	return labels
}

func (s *server) replace(path string, version int, text string) {
	s.notify("textDocument/didChange", object{"textDocument": object{"uri": uriOf(path), "version": version}, "contentChanges": []object{{"text": text}}})
}
