package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/reviewed"
)

// configs returns one of the configs of a result for each value of key, other than "".
func configs(result *driver.Result, key func(*config.Config) string) (all []*config.Config) {
	seen := map[string]bool{"": true}
	for _, p := range result.Programs {
		if k := key(p.Config); !seen[k] {
			seen[k] = true
			all = append(all, p.Config)
		}
	}
	return all
}

func inventoryPath(c *config.Config) string {
	if file, _ := c.Reviewed(); file != nil {
		return file.Path
	}
	return ""
}

// project returns the absolute folder of the code that a config speaks of.
func (s *session) project(c *config.Config) string {
	if c.Path() == "" || s.request.Config != nil {
		return s.request.Dir
	}
	return filepath.Dir(c.Path())
}

func symbolsOf(result *driver.Result) reviewed.Symbols {
	all := make(reviewed.Symbols)
	for _, p := range result.Programs {
		maps.Copy(all, p.Symbols)
	}
	return all
}

// survey joins the programs that share the inventory of c, and whose roots are wanted.
func (s *session) survey(result *driver.Result, c *config.Config, wanted func(driver.Program) bool) reviewed.Survey {
	dir := s.project(c)
	survey := reviewed.Survey{
		Symbols: symbolsOf(result),
		Covers:  func(symbol inventory.Symbol) bool { return result.Covers(symbol, dir) },
		IsWhole: result.IsWhole(dir),
	}
	for _, p := range result.Programs {
		o := p.Outline.WithoutTests()
		if inventoryPath(p.Config) != inventoryPath(c) || !wanted(p) {
			continue
		}
		survey.Add(o)
		if len(o.Decisions)+len(o.Ways) > 0 {
			survey.Programs = append(survey.Programs, p.Root)
		}
	}
	return survey
}

// drift returns where the code has moved away from each reviewed inventory.
func (s *session) drift(result *driver.Result) (issues []issue) {
	for _, c := range configs(result, inventoryPath) {
		file, _ := c.Reviewed()
		isWhole := func(p driver.Program) bool { return !result.Partial || p.IsCommand || file.Judges(p.Root) }
		for _, d := range file.Drift(s.survey(result, c, isWhole)) {
			path := result.Path(d.Pos)
			if d.Pos.Line == 0 {
				path, d.Pos = file.Path, ir.Position{Line: reviewed.Line(file.Text, d.Symbol), Column: 1}
			}
			issues = append(issues, driftIssue(d, cmp.Or(result.File(path), &driver.File{Path: path, Config: c})))
		}
	}
	for _, u := range s.unmatched(result) {
		if inventoryPath(u.file.Config) != "" {
			issues = append(issues, driftIssue(u.Drift, u.file))
		}
	}
	return s.classify(issues)
}

func driftIssue(d reviewed.Drift, file *driver.File) issue {
	return issue{Finding: analyzer.DriftFinding(d), file: file}
}

// An unmatchedSymbol is a role symbol or a model row that names nothing in the code.
type unmatchedSymbol struct {
	reviewed.Drift
	file *driver.File // the config
}

func (s *session) unmatched(result *driver.Result) (all []unmatchedSymbol) {
	symbols := symbolsOf(result)
	for _, c := range configs(result, (*config.Config).Path) {
		opts := c.Options()
		for _, symbol := range opts.Wanted() {
			if symbols[symbol] || !result.Covers(symbol, s.project(c)) {
				continue
			}
			what, path, line := "the model row for", c.Path(), 1
			if text, err := os.ReadFile(path); err == nil {
				line = reviewed.Line(text, symbol)
			}
			for _, role := range slices.Sorted(maps.Keys(opts.Roles)) {
				if slices.ContainsFunc(opts.Roles[role], func(given string) bool { return inventory.Plain(given) == symbol }) {
					what = "the " + role
				}
			}
			message := fmt.Sprintf("%s %s matches nothing in the code%s", what, symbol, symbols.Hint(symbol))
			d := reviewed.Drift{Symbol: symbol, Pos: ir.Position{Line: line, Column: 1}, Message: message}
			all = append(all, unmatchedSymbol{d, &driver.File{Path: path, Config: c}})
		}
	}
	return all
}
