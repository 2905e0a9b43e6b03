package policymap

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A graph is a Map in a fixed order, with ids resolved to nodes and positions to files.
type graph struct {
	Nodes  []*node // by role, then position
	Edges  []edge
	Routes []route
	Flaws  []*flaw
	Gaps   []string

	Candidates []*node
}

type node struct {
	inventory.Node
	Index int // in graph.Nodes
	Place place
	Style roleStyle
	Out   []edge
	In    []edge
	Flaws []*flaw

	Record inventory.Record // of an install: the worst on any route to it
}

type edge struct {
	From, To *node
	Relation inventory.Relation
}

// A flaw is a finding and the nodes on which it lies.
type flaw struct {
	finding.Finding
	Index int // in graph.Flaws
	Place place
	Steps []step
	Nodes []*node
}

// Levels words the severity and the confidence.
func (f *flaw) Levels() string { return report.Levels(f.Severity, f.Confidence) }

type step struct {
	Place   place
	Message string
}

type place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p place) String() string {
	if p.File == "" {
		return "(no position)"
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

func (m Map) place(pos ir.Position) place {
	if pos.File == "" {
		return place{}
	}
	return place{filepath.ToSlash(m.Path(pos)), pos.Line, pos.Column}
}

func resolve(m Map) (*graph, error) {
	g := &graph{Gaps: m.Gaps}
	nodes := slices.SortedFunc(slices.Values(m.Graph.Nodes), func(a, b inventory.Node) int {
		return cmp.Or(cmp.Compare(rank(a.Role), rank(b.Role)), a.Pos.Compare(b.Pos), cmp.Compare(a.ID, b.ID))
	})
	byID := make(map[string]*node)
	for i, n := range nodes {
		if rank(n.Role) < 0 {
			return nil, fmt.Errorf("inventory node %q has the unknown role %q", n.ID, n.Role)
		}
		byID[n.ID] = &node{Node: n, Index: i, Place: m.place(n.Pos), Style: roleStyles[rank(n.Role)]}
		g.Nodes = append(g.Nodes, byID[n.ID])
	}

	for _, n := range m.Graph.Candidates {
		g.Candidates = append(g.Candidates, &node{Node: n, Place: m.place(n.Pos)})
	}

	var err error
	if g.Routes, err = resolveRoutes(m.Graph.Routes, byID); err != nil {
		return nil, err
	}
	for _, e := range m.Graph.Edges {
		from, to := byID[e.From], byID[e.To]
		if from == nil || to == nil {
			return nil, fmt.Errorf("inventory edge %q %s %q lacks a node", e.From, e.Relation, e.To)
		}
		if e.Relation == inventory.Covers && to.Record != 0 && !to.Record.IsSound() {
			e.Relation = inventory.Records
		}
		g.Edges = append(g.Edges, edge{from, to, e.Relation})
	}
	slices.SortFunc(g.Edges, func(a, b edge) int {
		return cmp.Or(a.From.Index-b.From.Index, a.To.Index-b.To.Index, cmp.Compare(a.Relation, b.Relation))
	})
	g.Edges = slices.Compact(g.Edges)
	for _, e := range g.Edges {
		e.From.Out = append(e.From.Out, e)
		e.To.In = append(e.To.In, e)
	}

	for i, f := range m.Findings {
		fl := &flaw{Finding: f, Index: i, Place: m.place(f.Pos), Nodes: g.home(f)}
		for _, s := range f.Trace {
			fl.Steps = append(fl.Steps, step{m.place(s.Pos), s.Message})
		}
		for _, n := range fl.Nodes {
			n.Flaws = append(n.Flaws, fl)
		}
		g.Flaws = append(g.Flaws, fl)
	}
	return g, nil
}

// home returns the nodes on which a finding lies: those on its line, else the
// function around it, else those at the last step of its trace that has any.
func (g *graph) home(f finding.Finding) []*node {
	if nodes := g.onLine(f.Pos); len(nodes) > 0 {
		return nodes
	}
	around := g.filter(func(n *node) bool { return sameFile(n.Pos, f.Pos) && n.Name == f.Function })
	if len(around) > 0 {
		return around
	}
	for _, s := range slices.Backward(f.Trace) {
		if nodes := g.onLine(s.Pos); len(nodes) > 0 {
			return nodes
		}
	}
	return nil
}

func (g *graph) onLine(pos ir.Position) []*node {
	return g.filter(func(n *node) bool { return n.Pos.WholeLine() == pos.WholeLine() })
}

// filter returns the matching nodes that play a part, which a mere sign of confinement does not.
func (g *graph) filter(match func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(g.Nodes), func(n *node) bool {
		return n.Role == inventory.Confinement || !match(n)
	})
}

func sameFile(p, q ir.Position) bool {
	return p.Package == q.Package && p.File == q.File
}

// A section holds the nodes of one role.
type section struct {
	roleStyle
	Nodes []*node
}

// Sections returns one section for each role, empty ones too.
func (g *graph) Sections() []section {
	sections := make([]section, len(roleStyles))
	for i, style := range roleStyles {
		sections[i].roleStyle = style
	}
	for _, n := range g.Nodes {
		s := &sections[rank(n.Role)]
		s.Nodes = append(s.Nodes, n)
	}
	return sections
}

// Sources returns the nodes that have the given relation to n.
func (n *node) Sources(relation inventory.Relation) []*node {
	var nodes []*node
	for _, e := range n.In {
		if e.Relation == relation {
			nodes = append(nodes, e.From)
		}
	}
	return nodes
}

// Rules returns the distinct rules of the findings that lie on n.
func (n *node) Rules() []string {
	rules := report.Convert(n.Flaws, func(f *flaw) string { return f.Rule })
	slices.Sort(rules)
	return slices.Compact(rules)
}

// A relation lists the nodes that one verb joins to a node.
type relation struct {
	Verb  string
	Nodes []*node
}

// Relations groups the edges of n by verb, outgoing ones first.
func (n *node) Relations() []relation {
	var relations []relation
	add := func(verb string, other *node) {
		if len(relations) == 0 || relations[len(relations)-1].Verb != verb {
			relations = append(relations, relation{Verb: verb})
		}
		last := &relations[len(relations)-1]
		last.Nodes = append(last.Nodes, other)
	}
	for _, e := range n.Out {
		add(string(e.Relation), e.To)
	}
	for _, e := range n.In {
		add(passive[e.Relation], e.From)
	}
	return relations
}
