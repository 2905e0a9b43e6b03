package roles_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func infer(t *testing.T, name string, configured map[string][]string) (*programtest.Fixture, *roles.Roles) {
	t.Helper()
	f := programtest.Link(t, "./testdata/"+name)
	r, err := roles.Infer(f.Program, configured, false)
	if err != nil {
		t.Fatal(err)
	}
	return f, r
}

func TestOrdinaryCodeHasNoRoles(t *testing.T) {
	if _, r := infer(t, "ordinary", nil); r != nil {
		t.Errorf("confinement is inferred because %s", r.Confinement.Message)
	}
}

func TestADeclaredRoleIsASignOfConfinement(t *testing.T) {
	const decision = "github.com/policylint/policylint/internal/roles/testdata/ordinary.Table.Has"
	_, r := infer(t, "ordinary", map[string][]string{"decision": {decision}})
	if r == nil || len(r.Decisions) != 1 || r.Decisions[0].Func.Symbol.ID() != decision {
		t.Errorf("want Table.Has as the one decision, got %+v", r)
	}
}

func TestDecisionsAndPolicy(t *testing.T) {
	f, r := infer(t, "decisions", nil)
	got := map[ir.Position]string{}
	for _, d := range r.Decisions {
		got[d.Func.Pos()] = "decision"
	}
	for _, cell := range r.Policy.Cells {
		what := map[policy.Polarity]string{policy.Allows: "allows", policy.Denies: "denies", policy.Unknown: "rules"}[cell.Polarity]
		switch {
		case cell.Switch:
			what = "switch"
		case cell.Holder:
			what = "holder"
		}
		got[cell.Symbol.Pos] = what
	}
	f.ExpectAt(t, got)
}

func TestCandidatesAreWeighedByStructure(t *testing.T) { expectLevels(t, "candidates") }

// Neither an unused field nor another package's firewall makes a table policy.
func TestASignSpeaksOnlyForWhatItIsTiedTo(t *testing.T) { expectLevels(t, "untied/...") }

func expectLevels(t *testing.T, name string) {
	t.Helper()
	f, r := infer(t, name, nil)
	got := map[ir.Position]string{}
	for _, d := range r.Candidates {
		t.Logf("%s: %s", d.Func, d.Case)
		got[d.Func.Pos()] = d.Level().String()
	}
	f.ExpectAt(t, got)
}

func TestEntries(t *testing.T) {
	f, r := infer(t, "entries", nil)
	f.Expect(t, "runs", func(probe *program.Value) string {
		if r.IsLive(probe) {
			return "live"
		}
		return "at set-up"
	})
}

func TestInstalls(t *testing.T) {
	f, r := infer(t, "installs", nil)
	got := map[ir.Position]string{}
	for _, e := range r.Escalations() {
		for _, in := range e.Installs {
			got[in.At.Value.Pos()] = in.Verb + " " + in.Target
		}
	}
	f.ExpectAt(t, got)
}

func TestLedgerOperations(t *testing.T) {
	f, r := infer(t, "ledgers/...", nil)
	got := map[ir.Position]string{}
	for _, e := range r.Escalations() {
		for _, op := range e.Ledger {
			if op.Content == nil || slices.Contains(e.Records[e.Installs[0]], op) {
				got[valueflow.Outermost(op.At).Pos()] = op.Kind.String()
			}
		}
	}
	f.ExpectAt(t, got)
}

func TestTools(t *testing.T) {
	f, r := infer(t, "tools", nil)
	got := map[ir.Position]string{}
	for _, node := range r.Inventory().Nodes {
		if node.Role == inventory.Tool {
			got[node.Pos] = "tool"
		}
	}
	f.ExpectAt(t, got)
}

func TestADistantSandboxSpeaksOnlyForWhatIsRelayed(t *testing.T) { expectLevels(t, "distant/...") }

func TestTheInventoryListsWhereAVerdictIsEnforced(t *testing.T) {
	f, r := infer(t, "points", nil)
	got := map[ir.Position]string{}
	for _, node := range r.Inventory().Nodes {
		if node.Role == inventory.Decision {
			got[node.Pos], _, _ = strings.Cut(node.Evidence, ";")
		}
	}
	f.ExpectAt(t, got)
}

func TestDistantConstantsAreNoRules(t *testing.T) { expectLevels(t, "sorting/...") }

func TestASandboxInAScriptIsASignOfConfinement(t *testing.T) {
	if _, r := infer(t, "script", nil); r == nil || r.Confinement.Message != "a script of the program runs bwrap" {
		t.Errorf("want the script as the sign, got %+v", r)
	}
}

func TestAFirewallBehindARunnerIsASignOfConfinement(t *testing.T) {
	if _, r := infer(t, "runner", nil); r == nil || r.Confinement.Message != "the program runs nft" {
		t.Errorf("want nft as the sign, got %+v", r)
	}
}
