// Package analyzer joins the analysis to go/analysis.
//
// The passes share one required analyzer. It lowers a first-party package to a
// [Unit], links that with the units in the facts of its imports, runs the rules
// of all passes, and exports the units together with what was found. A pass
// then only reports its share of the findings that no import has reported.
// Where a host knows that an importer will follow, the rules are left to that.
//
// The command's own driver skips the facts, and calls the same [Lower] and [Check].
package analyzer

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/config/directive"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/check"
)

// Settings adapt the analyzers to a host.
type Settings struct {
	Config    *config.Config // nil means the file that governs each package's module
	Strict    bool           // be strict even if the config is not
	Levels    config.Levels  // those that are given override the config's
	Tests     bool           // analyse test files too
	NoRelated bool           // leave the trace out of diagnostics

	// Defers, if not nil, reports whether an importer of the package with an import path is analysed in the same run.
	// Such a package is only lowered. With Tests it is checked all the same, since no importer sees its tests.
	Defers func(path string) bool
}

// The state behind NewAnalyzer, written only while packages are initialised.
var (
	rulesOf     = make(map[string][]check.Rule) // by the name of the pass
	defaultHost = newHost(new(Settings))
)

// NewAnalyzer returns a pass that runs rules.
// It must be called from the initialiser of a package-level variable.
func NewAnalyzer(name, doc string, rules ...check.Rule) *analysis.Analyzer {
	rulesOf[name] = rules
	a := defaultHost.addPass(name, doc)
	a.Flags.BoolVar(&defaultHost.settings.Strict, "strict", false, "add the strict checks, in all passes")
	a.Flags.BoolVar(&defaultHost.settings.Tests, "tests", false, "analyse test files too, in all passes")
	defaultHost.settings.Levels.AddFlags(&a.Flags)
	return a
}

// Bind returns copies of passes, made by NewAnalyzer, that obey settings
// instead of flags. The settings are read when the passes run.
func Bind(settings *Settings, passes []*analysis.Analyzer) []*analysis.Analyzer {
	h := newHost(settings)
	for _, a := range passes {
		h.addPass(a.Name, a.Doc)
	}
	return h.passes
}

// A host is a set of passes with the analyzer and the settings that they share.
type host struct {
	settings *Settings
	shared   *analysis.Analyzer
	passes   []*analysis.Analyzer
}

func newHost(settings *Settings) *host {
	h := &host{settings: settings}
	h.shared = &analysis.Analyzer{
		Name:       "policyprogram",
		Doc:        "link a package with its first-party imports, for the policylint passes",
		Run:        func(pass *analysis.Pass) (any, error) { return h.analyse(pass), nil },
		ResultType: reflect.TypeFor[*outcome](),
		FactTypes:  []analysis.Fact{new(programFact)},
	}
	return h
}

func (h *host) addPass(name, doc string) *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name:     name,
		Doc:      doc,
		Requires: []*analysis.Analyzer{h.shared},
		Run: func(pass *analysis.Pass) (any, error) {
			out := pass.ResultOf[h.shared].(*outcome)
			for _, d := range out.diagnostics[name] {
				pass.Report(d)
			}
			return nil, out.err
		},
	}
	h.passes = append(h.passes, a)
	return a
}

// An outcome is what the shared analyzer hands to the passes. It carries the
// error, which drivers would otherwise reduce to "failed prerequisites".
type outcome struct {
	diagnostics map[string][]analysis.Diagnostic // by the name of the pass
	err         error
}

func (h *host) analyse(pass *analysis.Pass) *outcome {
	prog, out := new(programFact), new(outcome)
	if len(pass.Files) == 0 {
		return out // golangci-lint passes such a package for a folder of tests, and panics on a fact for it
	}
	// Every other package exports a fact, so that a missing one is never taken for a dependency's.
	defer pass.ExportPackageFact(prog)

	files := pass.Files
	if !h.settings.Tests {
		files = withoutTests(pass.Fset, files)
	}
	if len(files) == 0 || !isFirstParty(pass) {
		return out
	}
	deferred := !h.settings.Tests && h.settings.Defers != nil && h.settings.Defers(pass.Pkg.Path())
	isTestVariant := len(files) < len(pass.Files)
	if deferred && isTestVariant || importsForTests(pass) {
		prog.ForTests = true
		return out
	}
	if out.err = prog.assemble(pass, files); out.err != nil {
		*prog = programFact{Failure: out.err.Error()}
		return out
	}
	if !deferred {
		out.diagnostics, out.err = h.diagnose(pass, prog)
	}
	return out
}

// diagnose returns the diagnostics that are new in prog, by pass, and notes them in it.
func (h *host) diagnose(pass *analysis.Pass, prog *programFact) (byPass map[string][]analysis.Diagnostic, err error) {
	defer recoverInto(&err)
	cfg := h.settings.Config
	if cfg == nil {
		if cfg, err = config.Discover(prog.root().Dir); err != nil {
			return nil, err
		}
	}
	if _, err := cfg.Reviewed(); err != nil {
		return nil, err
	}
	opts := cfg.Options()
	opts.Strict = opts.Strict || h.settings.Strict

	pkgs, err := prog.decode()
	if err != nil {
		return nil, err
	}
	result, err := Check(h.passes, pkgs, opts)
	r := newReporter(pass, prog, cfg, h.settings)
	byPass = make(map[string][]analysis.Diagnostic)
	levels := h.settings.Levels.Or(cfg.Levels)
	reasons, _ := directive.Match(prog.ignores(), result.Findings)
	for n, f := range result.Findings {
		if levels.Shortfall(f) != config.NoShortfall {
			continue // unclaimed, since an importer may raise its level
		}
		if prog.claim(SiteOf(f)) && reasons[n] == "" && r.wanted(f) {
			name := rule.PassOf(f.Rule)
			byPass[name] = append(byPass[name], r.diagnostic(f))
		}
	}
	if err != nil {
		return byPass, err
	}
	// Drift has no pass of its own, so the last one reports it.
	last := h.passes[len(h.passes)-1].Name
	for _, f := range drift(opts.Inventory, pkgs, result) {
		isExcluded := f.Pos.Line != 0 && cfg.Excluded(r.path(f.Pos)) // a symbol that is gone has no position
		if !isExcluded && !cfg.Disabled(f.Rule) {
			byPass[last] = append(byPass[last], r.diagnostic(f))
		}
	}
	return byPass, nil
}
