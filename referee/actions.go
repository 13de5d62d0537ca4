package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"
)

// An opening is a place where some code action may be offered, once a piece of the file has been changed.
type opening struct {
	path       string
	cut        [2]int // what is taken out
	put        string // and what takes its place
	start, end int    // the selection in the changed text
	title      string // how the titles of the wanted actions start
}

// actions passes if the module compiles after each of n code actions. Quick fixes are tried on slips that they can
// mend: a lost import, missing methods, or an undeclared name. Each action is undone before the next.
func (c *contest) actions(n, compileEvery int) bool {
	s := c.start(c.ours)
	defer s.stop()
	byTitle := map[string][]opening{}
	for _, path := range c.files(true) {
		for _, o := range openings(path) {
			byTitle[o.title] = append(byTitle[o.title], o)
		}
	}
	applied, broken, counts := 0, 0, map[string]int{}
	for applied < n && len(byTitle) > 0 {
		titles := slices.Sorted(maps.Keys(byTitle))
		title := titles[c.random.IntN(len(titles))]
		i := c.random.IntN(len(byTitle[title]))
		o := byTitle[title][i]
		if byTitle[title] = slices.Delete(byTitle[title], i, i+1); len(byTitle[title]) == 0 {
			delete(byTitle, title)
		}
		original := string(must(os.ReadFile(o.path)))
		text := original[:o.cut[0]] + o.put + original[o.cut[1]:]
		s.open(o.path, text)
		if action, edit := s.action(o, text); edit != nil {
			writeFile(o.path, []byte(text))
			originals := applyEdits(edit)
			originals[o.path] = original
			if complaint := c.complaintHere((applied+1)%compileEvery == 0); complaint != "" {
				broken++
				fmt.Printf("--- %q at %s leaves an error\n    %.400s\n", action, c.place(o.path, pointAt(text, o.start)), complaint)
			}
			applied++
			counts[title]++
			for path, src := range originals {
				writeFile(path, []byte(src))
			}
		}
		s.notify("textDocument/didClose", object{"textDocument": object{"uri": uriOf(o.path)}})
	}
	fmt.Printf("code actions: %d applied %v; %d leave an error\n", applied, counts, broken)
	return broken == 0
}

func (c *contest) complaintHere(askGo bool) string {
	if r := c.runGander(c.module, nil, "check", "--format=go", "./..."); r.exit != 0 {
		return "gander: " + r.stdout + r.stderr
	}
	if askGo {
		return c.complaintOfGo()
	}
	return ""
}

func (s *server) action(o opening, text string) (title string, edit json.RawMessage) {
	var actions []struct {
		Title string
		Edit  json.RawMessage
	}
	selection := span{pointAt(text, o.start), pointAt(text, o.end)}
	context := object{"diagnostics": []object{}, "triggerKind": 2}
	m := s.call("textDocument/codeAction", object{"textDocument": object{"uri": uriOf(o.path)}, "range": selection, "context": context})
	if m.Error != nil {
		fatal("%s: %s", o.path, m.Error.Message)
	}
	check(json.Unmarshal(m.Result, &actions))
	for _, action := range actions {
		if strings.HasPrefix(action.Title, o.title) {
			return action.Title, action.Edit
		}
	}
	return "", nil
}

func openings(path string) (all []opening) {
	src := must(os.ReadFile(path))
	file := must(parser.ParseFile(token.NewFileSet(), path, src, parser.SkipObjectResolution))
	offset := func(pos token.Pos) int { return int(pos - file.FileStart) }
	at := func(title string, start, end token.Pos) {
		all = append(all, opening{path: path, start: offset(start), end: offset(end), title: title})
	}
	change := func(title string, from, to token.Pos, put string, start, end int) {
		all = append(all, opening{path, [2]int{offset(from), offset(to)}, put, start, end, title})
	}
	for node := range ast.Preorder(file) {
		if _, isName := node.(*ast.Ident); !isName {
			if expr, ok := node.(ast.Expr); ok {
				at("Extract", expr.Pos(), expr.End())
			}
		}
		switch node := node.(type) {
		case *ast.CompositeLit:
			at("Fill", node.Rbrace, node.Rbrace)
		case *ast.SwitchStmt, *ast.TypeSwitchStmt:
			at("Add the missing cases", node.Pos(), node.Pos())
		case *ast.ImportSpec:
			if len(file.Imports) > 1 && node.Name == nil && node.Path.Value != `"C"` {
				change("Import", node.Pos(), node.End(), "", 0, len(src)-len(node.Path.Value))
			}
		case *ast.ExprStmt:
			if call, ok := node.X.(*ast.CallExpr); ok {
				// The call stays, so that nothing becomes unused.
				put := "undeclared" + string(src[offset(call.Lparen):offset(call.End())]) + ";"
				change("Declare function", node.Pos(), node.Pos(), put, offset(node.Pos()), offset(node.Pos()))
			}
		case *ast.AssignStmt:
			if node.Tok == token.ASSIGN && len(node.Lhs) == 1 && src[offset(node.Pos())-1] == '\t' {
				put := string(src[offset(node.Lhs[0].Pos()):offset(node.Lhs[0].End())]) + " = "
				change("Declare variable", node.Pos(), node.Pos(), put+"undeclared;", offset(node.Pos())+len(put), offset(node.Pos())+len(put))
			}
		}
	}
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.TYPE {
			spec := decl.Specs[0].(*ast.TypeSpec)
			if _, ok := spec.Type.(*ast.InterfaceType); ok && spec.TypeParams == nil {
				put := fmt.Sprintf("\ntype lacking struct{}\n\nvar _ %s = ", spec.Name.Name)
				change("Add the missing methods", file.FileEnd, file.FileEnd, put+"&lacking{}\n", len(src)+len(put), len(src)+len(put))
			}
		}
	}
	return all
}
