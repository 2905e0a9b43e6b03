package policymap

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/rule/finding"
)

func at(line int) ir.Position {
	return ir.Position{Package: "example.com/app", File: "app.go", Line: line, Column: 2}
}

func baseName(p ir.Position) string { return p.File }

// sample has one covered and one unrecorded install, and a finding on the latter.
func sample() Map {
	return Map{
		Graph: inventory.Graph{
			Nodes: []inventory.Node{
				{ID: "l", Role: inventory.Ledger, Name: "Append", Pos: at(6), Evidence: "syncs a file"},
				{ID: "d", Role: inventory.Decision, Name: "permits", Pos: at(1), Evidence: "refuses a host"},
				{ID: "p", Role: inventory.Policy, Name: "List.hosts", Pos: at(2), Evidence: "steers a verdict"},
				{ID: "i1", Role: inventory.Install, Name: "Add", Pos: at(3), Evidence: "appends"},
				{ID: "i2", Role: inventory.Install, Name: "Reset", Pos: at(4), Evidence: "replaces"},
				{ID: "e", Role: inventory.Entry, Name: "serve", Pos: at(5), Evidence: "handles HTTP"},
			},
			Edges: []inventory.Edge{
				{From: "d", To: "p", Relation: inventory.Reads},
				{From: "i1", To: "p", Relation: inventory.Writes},
				{From: "i2", To: "p", Relation: inventory.Writes},
				{From: "e", To: "i1", Relation: inventory.Reaches},
				{From: "e", To: "i2", Relation: inventory.Reaches},
				{From: "l", To: "i1", Relation: inventory.Covers},
			},
			Routes: []inventory.Route{
				{Entry: "e", Install: "i1", Target: "List.hosts", Ledgers: []string{"l"}, Record: inventory.InTime},
				{Entry: "e", Install: "i2", Target: "List.hosts", Record: inventory.Missing},
			},
		},
		Findings: []finding.Finding{{Rule: "ledger-missing", Pos: at(4), Message: "Reset has no record"}},
		Path:     baseName,
	}
}

func render(t *testing.T, format string, m Map) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, m); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("the output lacks %q", part)
		}
	}
}

// inSourceDir makes app.go, in the working directory, hold source.
func inSourceDir(t *testing.T, source string) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("app.go", []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestText(t *testing.T) {
	const want = `app.go:1:2: decision permits
    refuses a host; reads List.hosts
app.go:2:2: policy List.hosts
    steers a verdict
app.go:3:2: install Add
    appends; writes List.hosts; reached from serve; covered by Append
app.go:4:2: install Reset [ledger-missing]
    replaces; writes List.hosts; reached from serve; no ledger
app.go:5:2: entry serve
    handles HTTP
app.go:6:2: ledger Append
    syncs a file
`
	if got := render(t, "text", sample()); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestFormatsHoldTheSameGraph(t *testing.T) {
	m := sample()
	var decoded jsonMap
	if err := json.Unmarshal([]byte(render(t, "json", m)), &decoded); err != nil {
		t.Fatal(err)
	}
	edges := report.Convert(decoded.Edges, func(e jsonEdge) inventory.Edge { return inventory.Edge(e) })
	if !slices.Equal(edges, m.Graph.Edges) || len(decoded.Nodes) != len(m.Graph.Nodes) {
		t.Errorf("json: got %+v", decoded)
	}
	if want := (jsonNode{"d", inventory.Decision, "permits", place{"app.go", 1, 2}, "refuses a host"}); decoded.Nodes[0] != want {
		t.Errorf("json: first node is %+v, want %+v", decoded.Nodes[0], want)
	}
	wantAll(t, render(t, "dot", m),
		`n0 [label="decision\npermits\napp.go:1:2"`,
		`n0 -> n1 [label="reads"]`,
		`n1 -> n2 [label="writes", dir=back]`,
		`n2 -> n5 [label="covers", dir=back]`,
		`n3 -> f0 `)
	page := render(t, "html", m)
	if cards, wires := strings.Count(page, `class="card `), strings.Count(page, `class="wire `); cards != 6 || wires != 6 {
		t.Errorf("html: %d cards and %d wires, want 6 of each", cards, wires)
	}
	wantAll(t, page, `class="card install flawed" href="#n3"`, `id="n3"`, `id="f0" data-nodes="n3 "`)
}

func TestFindingOnNoNodeGetsACard(t *testing.T) {
	m := sample()
	m.Findings[0].Pos = at(40)
	wantAll(t, render(t, "html", m), `class="card flawed" href="#f0"`)
}

func TestLargeMapHasASummary(t *testing.T) {
	for size, want := range map[int]int{2: 0, 20: 20} {
		if got := strings.Count(render(t, "html", crowd(size)), "<section>"); got != want {
			t.Errorf("%d decisions: %d rows, want %d", size, got, want)
		}
	}
}

// In the table a writer has one row, however many installs, entry points and programs lead to it.
func TestTableOfWays(t *testing.T) {
	m := sample()
	m.Graph.Nodes = append(m.Graph.Nodes,
		inventory.Node{ID: "i3", Role: inventory.Install, Name: "Add", Pos: at(7)},
		inventory.Node{ID: "e2", Role: inventory.Entry, Name: "reload", Pos: at(8)})
	m.Graph.Routes = append(m.Graph.Routes, m.Graph.Routes[0],
		inventory.Route{Entry: "e", Install: "i3", Target: "List.ports", Ledgers: []string{"l"}, Record: inventory.InTime},
		inventory.Route{Entry: "e2", Install: "i1", Target: "List.hosts", Ledgers: []string{"l"}, Record: inventory.Late})
	g, err := resolve(m)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, w := range g.Writers() {
		for _, group := range w.Groups {
			got = append(got, fmt.Sprint(w.Install.Name, w.Targets, ids(group.Entries), group.Answer()))
		}
	}
	want := []string{
		"Reset[List.hosts] [e]No: nothing records it",
		"Add[List.hosts List.ports] [e2]No: the record comes after",
		"Add[List.hosts List.ports] [e]Yes",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the rows %q, want %q", got, want)
	}
	if rows := strings.Count(render(t, "html", m), "<tbody>"); rows != 2 {
		t.Errorf("the page has %d writers, want 2", rows)
	}
}

func TestOneUnsoundRouteUncoversAnInstall(t *testing.T) {
	m := sample()
	m.Graph.Routes = append(m.Graph.Routes, inventory.Route{Entry: "e", Install: "i1", Record: inventory.Missing})
	wantAll(t, render(t, "text", m), "has a record in Append; record missing")
	for _, format := range Formats {
		if got := render(t, format, m); strings.Contains(got, "covered by") || strings.Contains(got, `covers"`) {
			t.Errorf("%s calls the install covered", format)
		}
	}
}

func TestEmpty(t *testing.T) {
	got := strings.Join(strings.Fields(render(t, "json", Map{})), "")
	if want := `{"version":1,"nodes":[],"edges":[],"ways":[],"findings":[],"gaps":[]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	wantAll(t, render(t, "html", Map{}), "no rule was checked")
}

func TestGapsAreShown(t *testing.T) {
	m := sample()
	m.Gaps = []string{"example.com/app/broken did not load"}
	for _, format := range []string{"json", "dot", "html"} {
		wantAll(t, render(t, format, m), m.Gaps[0])
	}
}

func TestOrderOfInputDoesNotMatter(t *testing.T) {
	m, reversed := crowd(60), crowd(60)
	slices.Reverse(reversed.Graph.Nodes)
	slices.Reverse(reversed.Graph.Edges)
	for _, format := range Formats {
		if render(t, format, m) != render(t, format, reversed) {
			t.Errorf("%s differs", format)
		}
	}
}

func TestWhereFindingsLie(t *testing.T) {
	trace := []finding.Step{{Pos: at(2)}, {Pos: at(3)}, {Pos: at(50)}}
	for name, test := range map[string]struct {
		finding finding.Finding
		want    []string
	}{
		"on its line":     {finding.Finding{Pos: at(4), Function: "serve", Trace: trace}, []string{"i2"}},
		"in its function": {finding.Finding{Pos: at(40), Function: "serve", Trace: trace}, []string{"e"}},
		"along its trace": {finding.Finding{Pos: at(40), Function: "helper", Trace: trace}, []string{"i1"}},
		"nowhere":         {finding.Finding{Pos: at(40), Function: "helper"}, nil},
	} {
		m := sample()
		m.Findings = []finding.Finding{test.finding}
		var decoded jsonMap
		if err := json.Unmarshal([]byte(render(t, "json", m)), &decoded); err != nil {
			t.Fatal(err)
		}
		if got := decoded.Findings[0].Nodes; !slices.Equal(got, test.want) {
			t.Errorf("%s: lies on %q, want %q", name, got, test.want)
		}
	}
}

func TestExcerpts(t *testing.T) {
	inSourceDir(t, "\ufeffone\r\n\ttwo\r\n"+strings.Repeat("é", 1000)+"\r\n")
	m := sample()
	wantAll(t, render(t, "html", m),
		`<span><i>1</i>one</span><span class="here"><i>2</i>  two</span>`,
		"</i>"+strings.Repeat("é", maxLineRunes)+"…</span>",
		"the file has no line 4")
	m.Path = func(ir.Position) string { return "gone.go" }
	wantAll(t, render(t, "html", m), "no source: open gone.go")
}

func TestTextStaysText(t *testing.T) {
	const odd = "<x-odd a=\"1\">&amp;\\N\x1b[2J\u202e\n</script>"
	inSourceDir(t, odd)
	m := sample()
	m.Graph.Nodes = append(m.Graph.Nodes,
		inventory.Node{ID: odd, Role: inventory.Decision, Name: odd, Pos: ir.Position{File: odd, Line: 1}, Evidence: odd})
	m.Graph.Edges = append(m.Graph.Edges, inventory.Edge{From: odd, To: "p", Relation: inventory.Reads})
	m.Findings = []finding.Finding{{Pos: at(40), Function: odd, Message: odd, Remedy: odd, Trace: []finding.Step{{Pos: at(41), Message: odd}}}}
	m.Graph.Routes[0].Target = odd
	m.Gaps = []string{odd}

	for format, spelled := range map[string]string{
		"text": `<x-odd a="1">&amp;\N\x1b[2J\u202e\n</script>`,
		"json": `<x-odd a=\"1\">&amp;\\N\u001b[2J\u202e\n</script>`,
		"dot":  `<x-odd a=\"1\">&amp;amp;\\N\\x1b[2J\\u202e\\n</script>`,
		"html": `&lt;x-odd a=&#34;1&#34;&gt;&amp;amp;\N\x1b[2J\u202e\n&lt;/script&gt;`,
	} {
		got := render(t, format, m)
		wantAll(t, got, spelled)
		if strings.ContainsAny(got, "\x1b\u202e") {
			t.Errorf("%s holds a control character", format)
		}
	}
	if page := render(t, "html", m); strings.Contains(page, "<x-odd") || strings.Count(page, "</script>") != 1 {
		t.Error("html: text became markup")
	}
	var decoded jsonMap
	if err := json.Unmarshal([]byte(render(t, "json", m)), &decoded); err != nil || decoded.Nodes[0].Name != odd {
		t.Errorf("json: the name did not survive: %v, %+v", err, decoded)
	}
}

func TestRefusals(t *testing.T) {
	dangling, unknown := sample(), sample()
	dangling.Graph.Edges[0].To = "lost"
	unknown.Graph.Nodes[0].Role = "oracle"
	for _, test := range []struct {
		format string
		m      Map
		want   string
	}{
		{"svg", sample(), `"svg": use one of text, json, dot, html`},
		{"text", dangling, `"lost" lacks a node`},
		{"text", unknown, `unknown role "oracle"`},
	} {
		var out strings.Builder
		if err := Write(&out, test.format, test.m); err == nil || !strings.Contains(err.Error(), test.want) || out.Len() > 0 {
			t.Errorf("got %v and %d bytes, want an error with %s", err, out.Len(), test.want)
		}
	}
}
