package aliasing

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// templates spells the output of text/template. Every branch is taken and every loop runs once,
// and each action leaves a hole, which stands for the texts of the data that it prints.
type templates struct {
	*check.Subject
	holes [][]valueflow.Ref
}

// A scope gives what dot and each variable of a template may be.
type scope map[string][]valueflow.Ref

// render returns a text as it is if it is no template. Otherwise the data is that of every call that executes one:
// a field that the template names picks out the right type.
func (t *templates) render(text string) string {
	defined := parseTemplate(text)
	if defined == nil {
		return text
	}
	data := t.data()
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(defined)) {
		t.write(&out, defined[name].Root, scope{".": data, "$": data})
	}
	return out.String()
}

// data returns the values that the program's templates are executed with, as they are before they become an interface.
func (t *templates) data() (data []valueflow.Ref) {
	var given []valueflow.Ref
	for _, call := range t.Calls(model.Render) {
		given = append(given, valueflow.Ref{Value: call.Data(call.Symbol.Row(model.Render))[0]})
	}
	t.Slice(valueflow.Query{Ascend: true, Visit: func(s *valueflow.Step) bool {
		if isDynamic(s.Value.Type) {
			return true
		}
		data = append(data, s.Ref)
		return false
	}}, given...)
	return data
}

// parseTemplate returns the templates that a text defines, or nil. It closes what is left open, since the IR keeps only the start of a long constant.
func parseTemplate(text string) map[string]*parse.Tree {
	if last := strings.LastIndex(text, "{{"); last > strings.LastIndex(text, "}}") {
		text = text[:last]
	}
	for ends := range strings.Count(text, "{{") + 1 {
		tree, defined := parse.New(""), map[string]*parse.Tree{}
		tree.Mode = parse.SkipFuncCheck
		if _, err := tree.Parse(text+strings.Repeat("{{end}}", ends), "", "", defined); err == nil {
			return defined
		}
	}
	return nil
}

func (t *templates) write(out *strings.Builder, list *parse.ListNode, in scope) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.TextNode:
			out.Write(n.Text)
		case *parse.ActionNode:
			if refs := t.pipeline(n.Pipe, in); len(n.Pipe.Decl) > 0 {
				in[n.Pipe.Decl[0].Ident[0]] = refs
			} else {
				out.WriteString(hole(len(t.holes)))
				t.holes = append(t.holes, refs)
			}
		case *parse.IfNode:
			t.write(out, n.List, in)
			t.write(out, n.ElseList, in)
		case *parse.WithNode:
			t.writeBody(out, &n.BranchNode, t.pipeline(n.Pipe, in), in)
		case *parse.RangeNode:
			t.writeBody(out, &n.BranchNode, t.elements(t.pipeline(n.Pipe, in)), in)
		}
	}
}

// writeBody writes a with or a range, in which dot and the last variable that it declares are the same.
func (t *templates) writeBody(out *strings.Builder, n *parse.BranchNode, dot []valueflow.Ref, outer scope) {
	inner := maps.Clone(outer)
	inner["."] = dot
	if declared := n.Pipe.Decl; len(declared) > 0 {
		inner[declared[len(declared)-1].Ident[0]] = dot
	}
	t.write(out, n.List, inner)
	t.write(out, n.ElseList, outer)
}

// pipeline returns the data that a pipeline yields. A function of that data alone is taken only to quote it.
func (t *templates) pipeline(pipe *parse.PipeNode, in scope) (refs []valueflow.Ref) {
	operands := 0
	for _, command := range pipe.Cmds {
		for _, arg := range command.Args {
			switch n := arg.(type) {
			case *parse.IdentifierNode:
				continue
			case *parse.StringNode:
				if n.Text == "%q" || n.Text == "%s" {
					continue
				}
			case *parse.DotNode:
				refs = in["."]
			case *parse.FieldNode:
				refs = t.members(in["."], n.Ident)
			case *parse.VariableNode:
				refs = t.members(in[n.Ident[0]], n.Ident[1:])
			case *parse.PipeNode:
				refs = t.pipeline(n, in)
			}
			operands++
		}
	}
	if operands != 1 {
		return nil
	}
	return refs
}

func (t *templates) elements(lists []valueflow.Ref) (refs []valueflow.Ref) {
	for _, list := range lists {
		list.Path = t.Append(list.Path, program.Elem)
		refs = append(refs, list)
	}
	return refs
}

// members follows a chain of names such as .Mounts.Source.
func (t *templates) members(refs []valueflow.Ref, names []string) []valueflow.Ref {
	for _, name := range names {
		var next []valueflow.Ref
		for _, ref := range refs {
			next = append(next, t.member(ref, name)...)
		}
		refs = next
	}
	return refs
}

// member returns the field of a name, the results of that method, or the entries at that key of a map literal.
func (t *templates) member(of valueflow.Ref, name string) (refs []valueflow.Ref) {
	typ := typeAt(of)
	if typ == nil {
		return nil
	}
	if method := typ.Deref().Method(name); method != nil {
		for _, ret := range method.Returns {
			refs = append(refs, valueflow.Ref{Value: ret.Args[0]})
		}
		return refs
	}
	for _, field := range typ.Deref().Fields {
		if field.Base() == name {
			of.Path = t.Append(of.Path, field)
			return []valueflow.Ref{of}
		}
	}
	if typ.Kind != ir.Map {
		return nil
	}
	for _, origin := range t.Origins(of) {
		for _, w := range t.WritesTo(origin.Value) {
			if setsKey(w, name) {
				refs = append(refs, valueflow.Ref{Value: w.Value.Plain()})
			}
		}
	}
	return refs
}

// typeAt returns the type of the part of a value, or nil if it is unknown.
func typeAt(ref valueflow.Ref) *program.Type {
	typ := ref.Value.Type
	for step := range ref.Path.Steps() {
		if program.IsField(step) {
			typ = step.Type
		} else if typ != nil {
			typ = typ.Deref().Elem
		}
	}
	return typ
}

func hole(i int) string { return fmt.Sprintf("‹hole %d›", i) }

// fill returns the texts that a piece of rendered output may be. One whose data is unknown is left out.
func (t *templates) fill(text string) []string {
	for i, refs := range t.holes {
		if !strings.Contains(text, hole(i)) {
			continue
		}
		var filled []string
		for _, ref := range refs {
			for _, value := range t.Texts(ref) {
				filled = append(filled, t.fill(strings.Replace(text, hole(i), value, 1))...)
			}
		}
		return filled
	}
	return []string{text}
}
