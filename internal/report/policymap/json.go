package policymap

import (
	"io"

	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/roles/inventory"
)

type jsonMap struct {
	Version  int           `json:"version"`
	Nodes    []jsonNode    `json:"nodes"`
	Edges    []jsonEdge    `json:"edges"`
	Ways     []jsonWay     `json:"ways"`
	Findings []jsonFinding `json:"findings"`
	Gaps     []string      `json:"gaps"`

	Candidates []jsonNode `json:"candidates,omitempty"`
}

type jsonNode struct {
	ID   string         `json:"id"`
	Role inventory.Role `json:"role"`
	Name string         `json:"name"`
	place
	Evidence string `json:"evidence"`
}

type jsonEdge struct {
	From     string             `json:"from"`
	To       string             `json:"to"`
	Relation inventory.Relation `json:"relation"`
}

type jsonWay struct {
	Entry    string   `json:"entry"`
	Install  string   `json:"install"`
	Writes   string   `json:"writes"`
	Ledgers  []string `json:"ledgers"`
	Record   string   `json:"record"`
	Doubtful bool     `json:"doubtful"`
}

type jsonFinding struct {
	Rule       string `json:"rule"`
	Severity   string `json:"severity"`
	Confidence string `json:"confidence"`
	Message    string `json:"message"`
	place
	Nodes []string `json:"nodes"`
}

func writeJSON(out io.Writer, g *graph) error {
	return report.Encode(out, jsonMap{
		Version:    1,
		Nodes:      report.Convert(g.Nodes, newJSONNode),
		Candidates: report.Convert(g.Candidates, newJSONNode),
		Edges: report.Convert(g.Edges, func(e edge) jsonEdge {
			return jsonEdge{e.From.ID, e.To.ID, e.Relation}
		}),
		Ways: report.Convert(g.Routes, func(r route) jsonWay {
			return jsonWay{r.Entry.ID, r.Install.ID, r.Target, ids(r.Ledgers), r.Record.String(), r.Doubtful}
		}),
		Findings: report.Convert(g.Flaws, func(f *flaw) jsonFinding {
			return jsonFinding{f.Rule, f.Severity.String(), f.Confidence.String(), f.Message, f.Place, ids(f.Nodes)}
		}),
		Gaps: append([]string{}, g.Gaps...),
	})
}

func ids(nodes []*node) []string { return report.Convert(nodes, func(n *node) string { return n.ID }) }

func newJSONNode(n *node) jsonNode { return jsonNode{n.ID, n.Role, n.Name, n.Place, n.Evidence} }
