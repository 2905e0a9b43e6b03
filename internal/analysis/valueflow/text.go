package valueflow

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// Texts returns the strings that a value may be. A part that is not constant appears
// as "‹name›", and has the same name wherever it has the same origin.
func (g *Graph) Texts(r Ref) []string {
	if r.Value == nil {
		return nil
	}
	return g.texts.Get(r, func() []string { return (&speller{Graph: g, steps: 40}).spell(r) })
}

// Words returns the strings that a list may hold, in no order.
func (g *Graph) Words(r Ref) []string {
	if r.Value == nil {
		return nil
	}
	if r.Value.Type.IsCollection() {
		r.Path = g.Append(r.Path, program.Elem)
	}
	return (&speller{Graph: g, steps: 100}).spell(r)
}

// Readable returns a text with its unknown parts as a maintainer would write them.
func Readable(text string) string { return unknownPart.ReplaceAllString(text, "<$1>") }

// Constant returns a text without its unknown parts.
func Constant(text string) string { return unknownPart.ReplaceAllString(text, " ") }

var (
	unknownPart = regexp.MustCompile(`‹([^›#]*)[^›]*›`)
	formatVerb  = regexp.MustCompile(`%[-+# 0-9.]*[a-zA-Z]`)
)

// WorkingDirectory is how Texts spells the result of os.Getwd.
const WorkingDirectory = "‹working directory›"

// maxSpellings bounds the alternatives kept for a string that is put together from parts.
const maxSpellings = 16

// textRadius bounds the search for one part of a text. A string that comes from so many places names nothing in particular.
const textRadius = 1000

type speller struct {
	*Graph
	steps int // left before the remaining parts count as unknown
}

func (sp *speller) spell(r Ref) []string {
	if r.Value.Op != ir.Const && sp.steps <= 0 {
		return nil
	}
	var texts []string
	sp.steps--
	for _, origin := range sp.OriginsBy(Query{Heap: true, Ascend: true, Radius: textRadius}, r) {
		texts = append(texts, sp.spellOrigin(origin)...)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (sp *speller) spellOrigin(s *Step) []string {
	v := s.Site()
	switch {
	case v.Op == ir.Const && v.Type.Kind == ir.Int:
		return []string{strconv.FormatInt(v.Int(), 10)}
	case v.Op == ir.Const && v.Type.Kind == ir.String:
		return []string{v.Text()}
	case v.Op == ir.Const, v.IsBuiltin("append"):
		return nil
	case sp.SourceOf(s) == model.OwnCwd:
		return []string{WorkingDirectory}
	}
	if sp.steps > 0 && s.Path.LastField() == nil {
		if texts := sp.spellOperation(s.With(v)); len(texts) > 0 {
			return texts
		}
	}
	if last := s.Path.LastField(); last != nil && v.Op == ir.Param {
		return []string{"‹" + last.Head.Base() + "#" + strings.ReplaceAll(last.Head.ID(), "/", " ") + "›"}
	}
	name := strings.NewReplacer("/", " ", "#", " ").Replace(s.Value.String() + s.Path.String())
	if v.Op == ir.Global {
		return []string{"‹" + name + sp.indexOf(s) + "›"}
	}
	if v.IsOpaque() && len(v.Args) > 0 && !slices.ContainsFunc(v.Args, func(arg *program.Value) bool { return arg.Op != ir.Const }) {
		// Equal calls, such as two of os.Getenv("HOME"), give equal results.
		return []string{fmt.Sprintf("‹%s#%s›", v.CalleeName(), strings.ReplaceAll(fmt.Sprint(v.Args), "/", " "))}
	}
	if v.Op == ir.Call && len(v.Args) == 0 && v.IsOpaque() {
		return []string{"‹" + v.CalleeName() + "›"}
	}
	return []string{fmt.Sprintf("‹%s#%s %d›", name, strings.ReplaceAll(v.Func().Symbol.ID(), "/", " "), v.Seq())}
}

// indexOf tells os.Args[1] from os.Args[2].
func (sp *speller) indexOf(s *Step) string {
	for ; s != nil; s = s.From {
		if s.Value.Op == ir.Index && s.Value.Args[1].Op == ir.Const {
			return "#" + s.Value.Args[1].String()
		}
	}
	return ""
}

func (sp *speller) spellOperation(r Ref) []string {
	v := r.Value
	switch {
	case v.Op == ir.Convert:
		return sp.spell(r.Arg(0))
	case v.Op == ir.Binary && v.Text() == "+" && v.Type.Kind == ir.String:
		return product(sp.spell(r.Arg(0)), "", sp.spell(r.Arg(1)))
	}
	row := sp.Row(v, r.Frame, model.KeepText, model.JoinPath, model.Format, model.Concat, model.Open, model.Create)
	if row == nil {
		return nil
	}
	subject := r.With(v.Operand(row.Subject))
	var parts []*program.Value
	if data := v.Data(row); len(data) > 0 {
		parts, _ = sp.Elements(data[0])
	}
	switch row.Effect {
	case model.JoinPath:
		return sp.join(r, parts, "/")
	case model.Concat:
		parts, _ = sp.Elements(subject.Value)
		return sp.join(r, parts, v.Data(row)[0].Text())
	case model.Format:
		return sp.format(r, sp.spell(subject), parts)
	}
	return sp.spell(subject)
}

func (sp *speller) join(r Ref, parts []*program.Value, separator string) []string {
	if len(parts) == 0 {
		return nil
	}
	texts := sp.spell(r.With(parts[0]))
	for _, part := range parts[1:] {
		texts = product(texts, separator, sp.spell(r.With(part)))
	}
	return texts
}

func (sp *speller) format(r Ref, formats []string, args []*program.Value) (all []string) {
	for _, format := range formats {
		literals := formatVerb.Split(format, -1)
		texts := literals[:1]
		for i, literal := range literals[1:] {
			var filled []string
			if i < len(args) && args[i].Plain().Type.Kind == ir.String {
				filled = sp.spell(r.With(args[i]))
			}
			texts = product(product(texts, "", filled), "", []string{literal})
		}
		all = append(all, texts...)
	}
	return all
}

func product(lefts []string, separator string, rights []string) (texts []string) {
	if len(lefts) == 0 {
		lefts = []string{"‹…›"}
	}
	if len(rights) == 0 {
		rights = []string{"‹…›"}
	}
	for _, left := range lefts {
		for _, right := range rights {
			if len(texts) < maxSpellings {
				texts = append(texts, left+separator+right)
			}
		}
	}
	return texts
}
