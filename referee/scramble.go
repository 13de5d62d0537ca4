package main

import (
	"go/scanner"
	"go/token"
	"math/rand/v2"
	"strings"
)

// A piece is a token or a comment, with the white space before it.
type piece struct {
	gap, text string
	kind      token.Token
}

func pieces(src string) (all []piece) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(src))
	s.Init(file, []byte(src), nil, scanner.ScanComments)
	for end := 0; ; {
		pos, kind, text := s.Scan()
		if kind == token.SEMICOLON && text == "\n" {
			continue
		}
		if text == "" && kind != token.EOF {
			text = kind.String()
		}
		start := max(file.Offset(pos), end)
		all = append(all, piece{src[end:start], text, kind})
		if end = min(start+len(text), len(src)); kind == token.EOF {
			return all
		}
	}
}

var (
	inlineComments = []string{"/* c */", "/**/", "/*c*/ /* d */", "/* 世界 é */", "/* a comment that is a good deal longer than most */"}
	// These end in a line break, or have one.
	breakingComments = []string{
		"// c\n", "//c\n", "//\n", "// c  \n\t// d\n", "// c\n\n// d\n", "\n// c\n", "\n\n// c\n\n", "\n\t// c\n\t", "/* c */ // d\n",
		"\n/* c */\n", "\n/* c */ ", "/* a\n b */", "/*\n\ta\n\n\t  b\n*/", "\n/*\n * a\n * b\n */\n", "\n\t/* a\n\t   b\n\t*/\n",
		"\n//nolint:all\n", "\n// Title\n//  - a\n//  - b\n//\n//     code\n", "\n// 1) ``a''\n//  b\n//\n// [c]: https://go.dev\n",
	}
	blanks = []string{" ", "  ", "\t", " \t ", "\t\t\t"}
)

// scramble changes the layout of a file, and adds comments. With few exceptions the code stays the same.
func scramble(rng *rand.Rand, src string) string {
	// Each kind of change has its own rate in each file, so that some files have few changes, and others nothing else.
	rate := func() float64 { return pick(rng, []float64{0, 0, 0.003, 0.02, 0.1, 0.4}) }
	joins, splits, spaces, inlines, breaks := rate(), rate(), 2*rate(), rate()/2, rate()/2
	happens := func(rate float64) bool { return rng.Float64() < rate }

	var out strings.Builder
	last, afterLineComment := token.ILLEGAL, false
	for _, p := range pieces(strings.ReplaceAll(src, "\r", "")) {
		gap, hasBreak := p.gap, strings.Contains(p.gap, "\n")
		isCloser := p.kind == token.RPAREN || p.kind == token.RBRACK || p.kind == token.RBRACE
		mayBreak := hasBreak || !endsStatement(last)
		switch {
		case hasBreak && !afterLineComment && happens(joins):
			gap = " "
			if endsStatement(last) && !(isCloser && rng.IntN(2) == 0) {
				gap = "; "
			}
		case mayBreak && happens(splits):
			gap += pick(rng, []string{"\n", "\n", "\n\t", "\n\n", "\n\n\n  "})
		case mayBreak && happens(breaks):
			gap = pick(rng, []string{" ", " ", gap}) + pick(rng, breakingComments) + pick(rng, []string{"", gap})
			if afterLineComment {
				gap = "\n" + gap
			}
		case happens(inlines):
			if comment := pick(rng, inlineComments); last == token.QUO || afterLineComment || rng.IntN(2) == 0 {
				gap += " " + comment + pick(rng, []string{"", " "})
			} else {
				gap = comment + gap
			}
		case happens(spaces) && hasBreak:
			gap = gap[:strings.LastIndex(gap, "\n")] + pick(rng, []string{"\n", "\n", " \n ", "\n\t\t", "\n    "})
		case happens(spaces):
			gap = pick(rng, blanks)
		}
		out.WriteString(gap + p.text)
		afterLineComment = strings.HasPrefix(p.text, "//")
		if p.kind != token.COMMENT {
			last = p.kind
		} else if strings.Contains(gap+p.text, "\n") {
			last = token.SEMICOLON
		}
	}
	text := out.String()
	if rng.IntN(10) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if rng.IntN(10) == 0 {
		text = strings.TrimRight(text, "\r\n")
	}
	if rng.IntN(20) == 0 {
		text = "\ufeff" + text
	}
	return text
}

func endsStatement(kind token.Token) bool {
	switch kind {
	case token.BREAK, token.CONTINUE, token.FALLTHROUGH, token.RETURN, token.INC, token.DEC, token.RPAREN, token.RBRACK, token.RBRACE:
		return true
	}
	return kind.IsLiteral()
}
