package main

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/policylint/policylint/internal/config/directive"
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/suite"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// start gives the programs of a module to workers, and returns a function that waits for the outcome.
func (r *replay) start(name string, workers *errgroup.Group) (wait func() *outcome) {
	m, err := readModule(filepath.Join(r.folder, name+keptSuffix))
	if err != nil {
		return func() *outcome { return &outcome{Name: name, Errors: []string{err.Error()}} }
	}
	batches := check.Batches(m.listings())
	parts := make([]outcome, len(batches))
	var done sync.WaitGroup
	for i, b := range batches {
		p := m.programOf(b)
		if !slices.ContainsFunc(b.Extent.Roots, func(root string) bool { return matches(root, strings.Split(r.program, ",")) }) {
			continue
		}
		done.Add(1)
		workers.Go(func() error {
			defer done.Done()
			parts[i] = p.analyse(check.Options{Strict: r.strict, Extent: b.Extent})
			return nil
		})
	}
	o := &outcome{Name: name, Dir: m.Dir, LoadErrors: m.Errors}
	return func() *outcome {
		done.Wait()
		o.merge(parts)
		return o
	}
}

func (m *module) listings() []check.Listing {
	listings := make([]check.Listing, len(m.Programs))
	for i, indexes := range m.Programs {
		for _, index := range indexes {
			listings[i].Paths = append(listings[i].Paths, m.Packages[index].IR.Path)
			listings[i].Files = append(listings[i].Files, len(m.Packages[index].IR.Files))
		}
		listings[i].Kind = fmt.Sprint(m.Packages[indexes[len(indexes)-1]].IR.Name == "main")
	}
	return listings
}

func (m *module) programOf(b check.Batch) (p program) {
	for _, index := range check.Members(b, m.Programs) {
		p = append(p, m.Packages[index])
	}
	return p
}

// A program lists packages in the order of linking.
type program []*pkg

func (p program) analyse(opts check.Options) (o outcome) {
	pkgs := make([]*ir.Package, len(p))
	var ignores []directive.Ignore
	for i, member := range p {
		pkgs[i], ignores = member.IR, append(ignores, member.Ignores...)
	}
	began := time.Now()
	result, err := analyzer.Check(suite.Analyzers(), pkgs, opts)
	o.Seconds = time.Since(began).Seconds()
	if err != nil {
		o.Errors = []string{opts.Extent.Roots[0] + ": " + err.Error()}
	}
	reasons, _ := directive.Match(ignores, result.Findings)
	for n, f := range result.Findings {
		if reasons[n] == "" && p.reports(f) {
			o.Findings = append(o.Findings, p.flaw(f))
		}
	}
	for _, n := range result.Inventory.Nodes {
		o.Roles = append(o.Roles, role{p.place(n.Pos), n.ID, n.Role, n.Name, n.Evidence})
	}
	return o
}

// reports says whether the command would: f is in no test or generated file.
func (p program) reports(f finding.Finding) bool {
	owner := p.owner(f.Pos)
	for _, file := range owner.Files {
		if file.Name != f.Pos.File {
			continue
		}
		if file.Test || file.Generated {
			return false
		}
	}
	return true
}

func (p program) flaw(f finding.Finding) flaw {
	out := flaw{
		place:      p.place(f.Pos),
		Rule:       f.Rule,
		Pass:       rule.PassOf(f.Rule),
		Confidence: f.Confidence,
		Severity:   f.Severity,
		Function:   f.Function,
		Message:    f.Message,
	}
	for _, s := range f.Trace {
		out.Trace = append(out.Trace, step{p.place(s.Pos), s.Message})
	}
	return out
}

func (p program) place(at ir.Position) place {
	return place{path.Join(p.owner(at).Dir, at.File), at.Line}
}

// owner returns the package that holds a position, or an empty one.
func (p program) owner(at ir.Position) *pkg {
	if i := slices.IndexFunc(p, func(member *pkg) bool { return member.IR.Path == at.Package }); i >= 0 {
		return p[i]
	}
	return new(pkg)
}
