package policymap

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"path"
	"slices"

	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/roles/inventory"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

type page struct {
	*graph
	Diagrams   []diagram
	Style      template.CSS
	Script     template.JS
	ScriptHash string // the page's security policy lets no other script run
}

func writeHTML(out io.Writer, g *graph) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"excerpt": make(sources).excerpt,
		"visible": report.Printable,
		"base":    path.Base,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	hash := sha256.Sum256([]byte(pageScript))
	return t.Execute(out, page{
		graph:      g,
		Diagrams:   diagrams(g),
		Style:      template.CSS(pageStyle),
		Script:     template.JS(pageScript),
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	})
}

// maxLegible is the most cards with which the diagram of the whole program is a good place to start.
const maxLegible = 40

// Summary returns the diagrams of the decisions, those with the most installs first,
// if a row for each should stand in for the whole diagram.
func (p page) Summary() []diagram {
	if len(p.Diagrams[0].Cards) <= maxLegible {
		return nil
	}
	return slices.SortedStableFunc(slices.Values(p.Diagrams[1:]), func(a, b diagram) int {
		return len(b.With(inventory.Install)) - len(a.With(inventory.Install))
	})
}

// WorstFirst returns the findings by severity.
func (p page) WorstFirst() []*flaw {
	return slices.SortedStableFunc(slices.Values(p.Flaws), func(a, b *flaw) int { return cmp.Compare(b.Severity, a.Severity) })
}

// Strays returns the findings that lie on no node, and so need cards of their own.
func (p page) Strays() []*flaw {
	return slices.DeleteFunc(slices.Clone(p.Flaws), func(f *flaw) bool { return len(f.Nodes) > 0 })
}

// Listed reports whether the role is shown as a list, having no column in the diagram.
func (s roleStyle) Listed() bool { return s.column == noColumn }
