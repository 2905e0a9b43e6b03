package valueflow

import (
	"fmt"
	"hash/crc32"
	"math"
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
	return g.spell(r, math.MaxInt)
}

// Words returns the strings that a list may hold, in no order.
func (g *Graph) Words(r Ref) []string {
	if r.Value == nil {
		return nil
	}
	if r.Value.Type.IsCollection() {
		r.Path = g.Append(r.Path, program.Elem)
	}
	return g.spell(r, math.MaxInt)
}

// Files returns the texts of the path that a call opens or reads, by its row. A method of a directory that is open, such as an os.Root, starts from there,
// as does a call whose row has a key.
func (g *Graph) Files(call Ref, row *model.Row) []string {
	site, _ := call.Value.Source()
	files := g.Texts(call.With(site.Operand(row.Subject)))
	if folder := site.Operand(row.Key); folder != nil {
		return product(g.spellPart(call.With(folder)), "/", files)
	}
	if site.Mode&ir.Receiver == 0 || row.Subject.Kind != model.Argument {
		return files
	}
	return product(g.spellPart(call.With(site.Args[0])), "/", files)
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

// RepositoryRoot is how Texts spells the output of git rev-parse --show-toplevel.
const RepositoryRoot = "‹repository root›"

// homeMark ends the name of a part that is the user's home, or their folder for settings.
const homeMark = "#home›"

var inHome = regexp.MustCompile(`^(‹[^›]*` + homeMark + `|‹[^›]*"(HOME|XDG_CONFIG_HOME)"[^›]*›|~/|\$\{?(HOME|XDG_CONFIG_HOME)\b)`)

// IsInHome reports whether a text is a path that starts at the user's home, or at their folder for settings.
func IsInHome(text string) bool { return inHome.MatchString(text) }

// maxSpellings bounds the alternatives for a string that is put together from parts, and the origins of
// each part. A part that comes from more places names nothing in particular, and counts as unknown.
const maxSpellings = 64

// stepsToOrigins bounds the search for the origins of one text.
const stepsToOrigins = 10_000

// A spelling identifies the texts of a value.
type spelling struct {
	Ref
	maxOrigins int
}

// spell returns the texts of r, or nil if it has more than so many origins.
// A string that is made from itself, as in a loop, is unknown where it recurs.
func (g *Graph) spell(r Ref, maxOrigins int) []string {
	if r.Value.Op == ir.Const {
		return g.spellOrigin(&Step{Ref: r})
	}
	id := spelling{r, maxOrigins}
	texts, known := g.texts[id]
	if known {
		return texts
	}
	g.texts[id] = nil
	var origins []*Step
	g.Slice(Query{
		Heap: true, Ascend: true, Limit: stepsToOrigins,
		Visit:  func(*Step) bool { return len(origins) <= maxOrigins },
		Origin: func(s *Step) { origins = append(origins, s) },
	}, r)
	if len(origins) > maxOrigins {
		return nil
	}
	for _, origin := range origins {
		texts = append(append(texts, g.spellOrigin(origin)...), g.spellDefaults(origin)...)
	}
	slices.Sort(texts)
	g.texts[id] = slices.Clip(slices.Compact(texts))
	return g.texts[id]
}

// spellPart returns the texts of an operand. The call stack is dropped once it repeats a call, so that recursion ends.
func (g *Graph) spellPart(r Ref) []string {
	for f := r.Frame; f != nil; f = f.Caller {
		if f.Caller.Has(f.Call) {
			r.Frame = nil
		}
	}
	return g.spell(r, maxSpellings)
}

func (g *Graph) spellOrigin(s *Step) []string {
	v := s.Site()
	switch {
	case v.Op == ir.Const && v.Type.Kind == ir.Int:
		return []string{strconv.FormatInt(v.Int(), 10)}
	case v.Op == ir.Const && v.Type.Kind == ir.String:
		return []string{v.Text()}
	case v.Op == ir.Const, v.IsBuiltin("append"):
		return nil
	case g.SourceOf(s) == model.OwnCwd, g.SourceOf(s) == model.OwnEnv && len(v.Args) == 1 && v.Args[0].Text() == "PWD":
		return []string{WorkingDirectory}
	case g.asksForRepository(v):
		return []string{RepositoryRoot}
	case g.SourceOf(s) == model.Home:
		return []string{"‹" + s.Site().Symbol.String() + homeMark}
	}
	if s.Path.LastField() == nil {
		if texts := g.spellOperation(s.With(v)); len(texts) > 0 {
			return texts
		}
	}
	if last := s.Path.LastField(); last != nil && v.Op == ir.Param {
		return []string{"‹" + last.Head.Base() + "#" + strings.ReplaceAll(last.Head.ID(), "/", " ") + "›"}
	}
	name := strings.NewReplacer("/", " ", "#", " ").Replace(s.Value.String() + s.Path.String())
	if v.Op == ir.Global {
		return []string{"‹" + name + indexOf(s) + "›"}
	}
	if v.IsOpaque() && len(v.Args) > 0 && !slices.ContainsFunc(v.Args, func(arg *program.Value) bool { return arg.Op != ir.Const }) {
		// Equal calls, such as two of os.Getenv("HOME"), give equal results.
		return []string{fmt.Sprintf("‹%s#%s›", v.CalleeName(), strings.ReplaceAll(fmt.Sprint(v.Args), "/", " "))}
	}
	if v.Op == ir.Call && len(v.Args) == 0 && v.IsOpaque() {
		return []string{"‹" + v.CalleeName() + "›"}
	}
	id := fmt.Sprintf("%s#%s %d", name, strings.ReplaceAll(v.Func().Symbol.ID(), "/", " "), v.Seq())
	if len(v.Args) > 0 && v.IsOpaque() && v.Args[0].Type.Kind == ir.String && s.Frame != nil {
		// A helper gives each of its callers another result.
		return g.spellDerived(id, s.With(v.Args[0]))
	}
	return []string{"‹" + id + "›"}
}

// spellDerived returns an unknown part for each text that its operand may be.
func (g *Graph) spellDerived(id string, operand Ref) (texts []string) {
	for _, text := range g.spellPart(operand) {
		if !strings.Contains(text, "‹…›") {
			texts = append(texts, fmt.Sprintf("‹%s %x›", id, crc32.ChecksumIEEE([]byte(text))))
		}
	}
	if len(texts) == 0 {
		return []string{"‹…›"}
	}
	return texts
}

// indexOf tells os.Args[1] from os.Args[2].
func indexOf(s *Step) string {
	for ; s != nil; s = s.From {
		if s.Value.Op == ir.Index && s.Value.Args[1].Op == ir.Const {
			return "#" + s.Value.Args[1].String()
		}
	}
	return ""
}

func (g *Graph) spellOperation(r Ref) []string {
	v := r.Value
	switch {
	case v.Op == ir.Convert:
		return g.spellPart(r.Arg(0))
	case v.Op == ir.Binary && v.Text() == "+" && v.Type.Kind == ir.String:
		return product(g.spellPart(r.Arg(0)), "", g.spellPart(r.Arg(1)))
	}
	if v.Op == ir.Call && (v.Symbol.Is("path/filepath", "Dir") || v.Symbol.Is("path", "Dir")) {
		return g.spellFolders(r.Arg(0))
	}
	row := g.Row(v, r.Frame, model.KeepText, model.JoinPath, model.Format, model.Concat, model.Open, model.Create)
	if row == nil {
		return nil
	}
	subject := r.With(v.Operand(row.Subject))
	switch row.Effect {
	case model.JoinPath:
		return g.spellJoined(r.With(v.Data(row)[0]), "/")
	case model.Concat:
		return g.spellJoined(subject, v.Data(row)[0].Text())
	case model.Open, model.Create:
		return g.Files(r, row)
	case model.Format:
		var parts []*program.Value
		if data := v.Data(row); len(data) > 0 {
			parts, _ = g.Elements(data[0])
		}
		return g.spellFormatted(r, g.spellPart(subject), parts)
	}
	return g.spellPart(subject)
}

func (g *Graph) spellJoined(list Ref, separator string) (all []string) {
	for _, parts := range g.Sequences(list.Value) {
		if len(parts) == 0 || len(all) >= maxSpellings {
			continue
		}
		texts := g.spellPart(list.With(parts[0]))
		for _, part := range parts[1:] {
			texts = product(texts, separator, g.spellPart(list.With(part)))
		}
		all = append(all, texts...)
	}
	return all
}

func (g *Graph) spellFormatted(r Ref, formats []string, args []*program.Value) (all []string) {
	for _, format := range formats {
		literals := formatVerb.Split(format, -1)
		texts := literals[:1]
		for i, literal := range literals[1:] {
			var filled []string
			if i < len(args) && args[i].Plain().Type.Kind == ir.String {
				filled = g.spellPart(r.With(args[i]))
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
