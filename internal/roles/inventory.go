package roles

import (
	"fmt"
	"path"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/policy"
)

// Inventory returns each role with its evidence.
func (r *Roles) Inventory() inventory.Graph {
	b := &inventoryBuilder{nodes: map[string]bool{}, edges: map[inventory.Edge]bool{}}
	b.node(inventory.Confinement, path.Base(r.Confinement.Pos.Package), r.Confinement.Pos, r.Confinement.Message)
	served := b.decisions(r)
	for _, cell := range r.Policy.Cells {
		if cell.Level() < evidence.Certain {
			continue
		}
		id := b.cell(cell)
		for _, d := range cell.Decisions {
			for _, reader := range served[d] {
				b.edge(reader, inventory.Reads, id)
			}
		}
	}
	b.tools(r)
	b.escalations(r)
	return b.graph
}

// tools adds the places where tool code runs. A binding only hands a guest a value, so it stands for the guest only if nothing else does.
func (b *inventoryBuilder) tools(r *Roles) {
	for _, child := range r.Children {
		b.weighed(inventory.Tool, "the child of "+child.Start.Func().String(), child.Start.Pos(), child.Evidence)
	}
	for _, call := range r.GuestCalls {
		b.node(inventory.Tool, "the guest of "+call.Func().String(), call.Pos(), call.CalleeName()+" runs guest code")
	}
	for _, boundary := range r.Boundaries {
		if boundary.IsGetter() {
			continue
		}
		if boundary.Returns || len(r.GuestCalls) == 0 {
			b.weighed(inventory.Tool, boundary.Tool, boundary.At.Pos(), boundary.Evidence)
		}
	}
}

type inventoryBuilder struct {
	graph inventory.Graph
	nodes map[string]bool
	edges map[inventory.Edge]bool
}

func (b *inventoryBuilder) node(role inventory.Role, name string, pos ir.Position, why string) string {
	return b.add(&b.graph.Nodes, role, name, pos, why)
}

// weighed adds a node if its case is certain, and otherwise a candidate.
func (b *inventoryBuilder) weighed(role inventory.Role, name string, pos ir.Position, c evidence.Case) string {
	if c.Level() == evidence.Certain {
		return b.node(role, name, pos, c.String())
	}
	return b.add(&b.graph.Candidates, role, name, pos, fmt.Sprintf("%s: %s", c.Level(), c))
}

func (b *inventoryBuilder) add(list *[]inventory.Node, role inventory.Role, name string, pos ir.Position, why string) string {
	id := fmt.Sprintf("%s:%s/%s:%d:%d", role, pos.Package, pos.File, pos.Line, pos.Column)
	if !b.nodes[id] {
		b.nodes[id] = true
		*list = append(*list, inventory.Node{ID: id, Role: role, Name: name, Pos: pos, Evidence: why})
	}
	return id
}

func (b *inventoryBuilder) edge(from string, relation inventory.Relation, to string) {
	if e := (inventory.Edge{From: from, To: to, Relation: relation}); !b.edges[e] {
		b.edges[e] = true
		b.graph.Edges = append(b.graph.Edges, e)
	}
}

// decisions adds the candidates and the points of the certain ones, and returns the nodes that stand for each of those.
func (b *inventoryBuilder) decisions(r *Roles) map[*policy.Decision][]string {
	nodes := map[*policy.Decision][]string{}
	add := func(d *policy.Decision) string {
		return b.weighed(inventory.Decision, d.Func.String(), d.Func.Pos(), d.Case)
	}
	for _, d := range r.Decisions {
		if d.Level() == evidence.Certain {
			nodes[d] = append(nodes[d], add(d))
		}
	}
	for _, p := range r.Points() {
		why := "it hands on the verdict of " + p.Decision.Func.String()
		if p.Enforces {
			why = "it turns requests down on the verdict of " + p.Decision.Func.String()
		}
		nodes[p.Decision] = append(nodes[p.Decision], b.node(inventory.Decision, p.Func.String(), p.Func.Pos(), why))
	}
	for _, d := range r.Candidates {
		add(d)
	}
	return nodes
}

func (b *inventoryBuilder) cell(c *policy.Cell) string {
	pos := c.Read.Value.Pos()
	if c.Symbol != nil && c.Symbol.Pos.Line != 0 {
		pos = c.Symbol.Pos
	}
	what := map[policy.Polarity]string{policy.Allows: "what is allowed", policy.Denies: "what is denied", policy.Unknown: "rules"}[c.Polarity]
	switch {
	case len(c.Decisions) == 0:
		return b.node(inventory.Policy, c.String(), pos, "it is declared to be policy")
	case c.Cache:
		what = "earlier verdicts"
	case c.Switch:
		what = "a setting that changes the verdict"
	case c.Holder:
		what = "the object with the rules"
	}
	return b.node(inventory.Policy, c.String(), pos, fmt.Sprintf("%s reads %s from it", c.Decisions[0].Func, what))
}
