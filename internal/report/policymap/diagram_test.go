package policymap

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/roles/inventory"
)

// crowd returns a tangled map with size nodes of each role that a diagram shows.
func crowd(size int) Map {
	m := Map{Path: baseName}
	id := func(role inventory.Role, i int) string { return fmt.Sprint(role, i) }
	for _, role := range []inventory.Role{inventory.Decision, inventory.Policy, inventory.Install, inventory.Entry, inventory.Ledger} {
		for i := range size {
			m.Graph.Nodes = append(m.Graph.Nodes, inventory.Node{ID: id(role, i), Role: role, Name: id(role, i), Pos: at(i + 1)})
		}
	}
	random := rand.New(rand.NewPCG(1, uint64(size)))
	join := func(from inventory.Role, relation inventory.Relation, to inventory.Role, count int) {
		for range count {
			e := inventory.Edge{From: id(from, random.IntN(size)), To: id(to, random.IntN(size)), Relation: relation}
			m.Graph.Edges = append(m.Graph.Edges, e)
		}
	}
	join(inventory.Decision, inventory.Reads, inventory.Policy, 2*size)
	join(inventory.Install, inventory.Writes, inventory.Policy, size)
	join(inventory.Entry, inventory.Reaches, inventory.Install, size)
	join(inventory.Ledger, inventory.Covers, inventory.Install, size/2)
	return m
}

func diagramsOf(t *testing.T, m Map) []diagram {
	g, err := resolve(m)
	if err != nil {
		t.Fatal(err)
	}
	return diagrams(g)
}

func TestCardsDoNotOverlap(t *testing.T) {
	for _, size := range []int{1, 2, 3, 5, 8, 13, 21, 80} {
		all := diagramsOf(t, crowd(size))
		if got := len(all[0].Cards); got != 5*size {
			t.Errorf("size %d: the whole program has %d cards", size, got)
		}
		for _, d := range all {
			for i, a := range d.Cards {
				if a.Y < 0 || a.Y+cardHeight > d.Height {
					t.Errorf("size %d: %s lies outside its diagram", size, a.Node.ID)
				}
				for _, b := range d.Cards[:i] {
					if a.X == b.X && a.Y < b.Y+cardHeight && b.Y < a.Y+cardHeight {
						t.Errorf("size %d: %s overlaps %s", size, a.Node.ID, b.Node.ID)
					}
				}
			}
		}
	}
}

func TestDiagramOfOneDecision(t *testing.T) {
	m := sample()
	m.Graph.Nodes = append(m.Graph.Nodes,
		inventory.Node{ID: "other", Role: inventory.Decision, Pos: at(10)},
		inventory.Node{ID: "its own", Role: inventory.Policy, Pos: at(11)})
	m.Graph.Edges = append(m.Graph.Edges,
		inventory.Edge{From: "other", To: "p", Relation: inventory.Reads},
		inventory.Edge{From: "other", To: "its own", Relation: inventory.Reads})

	d := diagramsOf(t, m)[1]
	got := report.Convert(d.Cards, func(c card) string { return c.Node.ID })
	if want := []string{"d", "p", "i1", "i2", "e", "l"}; d.Subject.ID != "d" || !slices.Equal(got, want) {
		t.Errorf("the diagram of %s shows %q, want %q", d.Subject.ID, got, want)
	}
}
