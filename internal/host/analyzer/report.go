package analyzer

import (
	"go/token"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/analysis"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/config/directive"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/report/fix"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A reporter turns the findings of a program into diagnostics of its root package.
type reporter struct {
	pass     *analysis.Pass
	config   *config.Config
	settings *Settings
	root     member
	members  map[string]member      // by import path
	parsed   map[string]*token.File // the files that the driver parsed as they are on disk, by path
	added    map[string]*token.File // the files added to the file set, by path
}

func newReporter(pass *analysis.Pass, prog *programFact, cfg *config.Config, settings *Settings) *reporter {
	r := &reporter{
		pass:     pass,
		config:   cfg,
		settings: settings,
		root:     prog.root(),
		members:  make(map[string]member),
		parsed:   make(map[string]*token.File),
		added:    make(map[string]*token.File),
	}
	for _, m := range prog.Members {
		r.members[m.Unit.Path] = m
	}
	for _, syntax := range pass.Files {
		if file := pass.Fset.File(syntax.FileStart); file.Name() == sourceName(pass.Fset, syntax) {
			r.parsed[filepath.Join(r.root.Dir, filepath.Base(file.Name()))] = file
		}
	}
	return r
}

// ignores returns the ignore comments of all the members.
func (p *programFact) ignores() (all []directive.Ignore) {
	for _, m := range p.Members {
		all = append(all, m.Unit.Ignores...)
	}
	return all
}

// wanted applies the config, and leaves out generated files.
func (r *reporter) wanted(f finding.Finding) bool {
	if r.config.Disabled(f.Rule) || r.config.Excluded(r.path(f.Pos)) {
		return false
	}
	m, ok := r.members[f.Pos.Package]
	return !ok || !m.Unit.File(f.Pos.File).Generated
}

func (r *reporter) diagnostic(f finding.Finding) analysis.Diagnostic {
	d := analysis.Diagnostic{
		Pos:            r.pos(f.Pos),
		Category:       f.Rule,
		Message:        report.OneLine(f.Severity, f.Confidence, f.Message, f.Rule),
		SuggestedFixes: r.fixes(f),
	}
	if !r.settings.NoRelated {
		for _, step := range f.Trace {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: r.pos(step.Pos), Message: step.Message})
		}
	}
	return d
}

// fixes offers a fix only in the package's own files, since drivers edit no others.
func (r *reporter) fixes(f finding.Finding) []analysis.SuggestedFix {
	if f.Fix == nil {
		return nil
	}
	file := r.parsed[r.path(f.Fix.At)]
	if file == nil {
		return nil
	}
	source, err := os.ReadFile(file.Name())
	if err != nil || len(source) != file.Size() {
		return nil
	}
	edits, err := fix.Edits(*f.Fix, source)
	if err != nil {
		return nil // the fix is not certain here
	}
	suggested := analysis.SuggestedFix{Message: f.Remedy}
	for _, e := range edits {
		suggested.TextEdits = append(suggested.TextEdits, analysis.TextEdit{Pos: file.Pos(e.Start), End: file.Pos(e.End), NewText: []byte(e.Text)})
	}
	return []analysis.SuggestedFix{suggested}
}

// path returns where the file of at is now. Within a module that follows from
// the import paths, which outlive a move of the checkout and a build's sandbox.
func (r *reporter) path(at ir.Position) string {
	m := r.members[at.Package]
	recorded := filepath.Join(m.Dir, at.File)
	rel, err := filepath.Rel(r.root.Unit.Path, at.Package)
	if err != nil || m.Module != r.root.Module || m.Dir == r.root.Dir {
		return recorded
	}
	// Outside a module, folders need not mirror import paths.
	if derived := filepath.Join(r.root.Dir, rel, at.File); exists(derived) || !exists(recorded) {
		return derived
	}
	return recorded
}

// pos returns at as a position in the driver's file set, to which it adds the
// file if the driver has not parsed it.
func (r *reporter) pos(at ir.Position) token.Pos {
	if at.Line < 1 {
		return r.pass.Files[0].Package
	}
	path := r.path(at)
	for _, file := range []*token.File{r.parsed[path], r.added[path]} {
		if pos := posIn(file, at); pos.IsValid() {
			return pos
		}
	}
	if source, err := os.ReadFile(path); err == nil && r.added[path] == nil {
		file := r.pass.Fset.AddFile(path, -1, len(source))
		file.SetLinesForContent(source)
		r.added[path] = file
		if pos := posIn(file, at); pos.IsValid() {
			return pos
		}
	}
	// A sandboxed build hides the sources of other packages: a stand-in prints the same.
	file := r.pass.Fset.AddFile(path, -1, 1)
	file.AddLineColumnInfo(0, path, at.Line, at.Column)
	return file.Pos(0)
}

// posIn returns the position in file that prints as at, if there is one.
// A //line comment can make it print as something else.
func posIn(file *token.File, at ir.Position) token.Pos {
	if file == nil || at.Line > file.LineCount() {
		return token.NoPos
	}
	pos := file.Pos(file.Offset(file.LineStart(at.Line)) + at.Column - 1)
	if got := file.Position(pos); got.Filename != file.Name() || got.Line != at.Line || got.Column != at.Column {
		return token.NoPos
	}
	return pos
}
