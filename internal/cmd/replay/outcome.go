package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/rule/finding"
)

// An outcome is what the analysis makes of a module, or of one of its programs.
type outcome struct {
	Name       string   `json:"name"`
	Dir        string   `json:"dir"`
	Seconds    float64  `json:"seconds"` // summed over the programs
	LoadErrors []string `json:"loadErrors,omitempty"`
	Errors     []string `json:"errors,omitempty"`
	Findings   []flaw   `json:"findings,omitempty"`
	Roles      []role   `json:"roles,omitempty"`
}

type place struct {
	File string `json:"file"` // relative to the module
	Line int    `json:"line"`
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

func (p place) compare(q place) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line))
}

type flaw struct {
	place
	Rule       string             `json:"rule"`
	Pass       string             `json:"pass"`
	Confidence finding.Confidence `json:"confidence"`
	Severity   finding.Severity   `json:"severity,omitzero"`
	Function   string             `json:"function"`
	Message    string             `json:"message"`
	Trace      []step             `json:"trace,omitempty"`
}

// String names the finding in a comparison, where a new message or trace is no difference.
func (f flaw) String() string {
	if f.Confidence == finding.ConfidenceLow {
		return fmt.Sprintf("%s %s (low confidence)", f.place, f.Rule)
	}
	return fmt.Sprintf("%s %s", f.place, f.Rule)
}

func (f flaw) levels() finding.Finding {
	return finding.Finding{Confidence: f.Confidence, Severity: f.Severity}
}

type step struct {
	place
	Message string `json:"message"`
}

type role struct {
	place
	ID       string         `json:"id"`
	Role     inventory.Role `json:"role"`
	Name     string         `json:"name"`
	Evidence string         `json:"evidence"`
}

// String names the role in a comparison, where new evidence is no difference.
func (r role) String() string { return fmt.Sprintf("%s %s %s", r.place, r.Role, r.Name) }

// merge adds the outcomes of a module's programs, and drops what they repeat.
func (o *outcome) merge(parts []outcome) {
	for _, part := range parts {
		o.Seconds += part.Seconds
		o.Errors = append(o.Errors, part.Errors...)
		o.Findings = append(o.Findings, part.Findings...)
		o.Roles = append(o.Roles, part.Roles...)
	}
	bySite := func(a, b flaw) int { return cmp.Or(a.compare(b.place), cmp.Compare(a.Rule, b.Rule)) }
	slices.SortStableFunc(o.Findings, func(a, b flaw) int { return cmp.Or(bySite(a, b), finding.ByWeight(a.levels(), b.levels())) })
	o.Findings = slices.CompactFunc(o.Findings, func(a, b flaw) bool { return bySite(a, b) == 0 })

	slices.SortStableFunc(o.Roles, func(a, b role) int { return cmp.Compare(a.ID, b.ID) })
	o.Roles = slices.CompactFunc(o.Roles, func(a, b role) bool { return a.ID == b.ID })
	slices.SortStableFunc(o.Roles, func(a, b role) int { return cmp.Or(cmp.Compare(a.Role, b.Role), a.compare(b.place)) })
}
