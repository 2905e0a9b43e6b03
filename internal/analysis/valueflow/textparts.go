package valueflow

import (
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// Sequences returns the elements, in order, of each list that v may be: a literal, and what is appended to it outside any loop.
func (g *Graph) Sequences(v *program.Value) [][]*program.Value {
	return g.lists.Get(v, func() [][]*program.Value { return g.findSequences(v) })
}

func (g *Graph) findSequences(v *program.Value) (lists [][]*program.Value) {
	if elements, isLiteral := g.Elements(v); isLiteral {
		return [][]*program.Value{elements}
	}
	switch v = v.Plain(); {
	case v.Op == ir.Phi && !isLoopHeader(v.Block):
		for _, arg := range v.Args {
			lists = append(lists, g.Sequences(arg)...)
		}
	case v.IsBuiltin("append") && len(v.Args) == 2:
		tails := g.Sequences(v.Args[1])
		for _, head := range g.Sequences(v.Args[0]) {
			for _, tail := range tails {
				lists = append(lists, slices.Concat(head, tail))
			}
		}
	}
	return lists[:min(len(lists), maxSpellings)]
}

func isLoopHeader(b *program.Block) bool { return slices.ContainsFunc(b.Preds, b.Dominates) }

// spellDefaults returns the texts that the setting at an origin has unless the user gives another, as a command-line flag does,
// and those that the program gives it.
func (g *Graph) spellDefaults(origin *Step) (texts []string) {
	for _, call := range g.effects[model.Default] {
		if row := call.Symbol.Row(model.Default); call.Data(row)[0].Type.Kind == ir.String && g.isSetBy(origin, call, row) {
			texts = append(texts, g.spellPart(Ref{Value: call.Data(row)[0]})...)
		}
	}
	for _, passed := range g.PassedFor(origin) {
		texts = append(texts, g.spellPart(passed)...)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func (g *Graph) isSetBy(origin *Step, call *program.Value, row *model.Row) bool {
	address := call.Operand(row.Subject)
	if address == nil {
		return origin.Site() == call
	}
	place := g.PlaceOf(address)
	if field := place.Path.LastField(); field != nil {
		read := origin.Path.LastField()
		return read != nil && read.Head == field.Head
	}
	return place.Root == g.canonical(origin.Value)
}

// FolderOf returns the text of the folder that holds a file. It is an unknown part unless the file's name is constant.
func FolderOf(file string) string {
	if folder, name := path.Split(file); len(folder) > len("/") && name != "" && name == Constant(name) {
		return strings.TrimSuffix(folder, "/")
	}
	name := unknownPart.ReplaceAllString(path.Base(file), "$1")
	return fmt.Sprintf("‹folder of %s#%x›", strings.ReplaceAll(name, "#", " "), crc32.ChecksumIEEE([]byte(file)))
}

func (g *Graph) spellFolders(file Ref) (folders []string) {
	for _, text := range g.spellPart(file) {
		if text != "" && !strings.Contains(text, "‹…›") {
			folders = append(folders, FolderOf(text))
		}
	}
	return folders
}

// asksForRepository reports whether a call runs a command, prepared in the same function, that prints the root of a repository.
func (g *Graph) asksForRepository(call *program.Value) bool {
	start := g.Row(call, nil, model.Start)
	if start == nil {
		return false
	}
	command := call.Operand(start.Subject).Plain()
	row := g.Row(command, nil, model.Command)
	if row == nil {
		return false
	}
	args, _ := g.Elements(command.Data(row)[0])
	return slices.ContainsFunc(args, func(arg *program.Value) bool { return arg.Op == ir.Const && arg.Text() == "--show-toplevel" })
}
