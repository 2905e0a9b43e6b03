package hosttest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

type step struct {
	Name             string
	Shell, Run, Uses string            `yaml:",omitempty"`
	Env, With        map[string]string `yaml:",omitempty"`
}

var workflowInDocs = regexp.MustCompile("(?s)```yaml\n(on:.*?)```")

// actionlint reads only workflows. It checks an action's metadata when a
// workflow uses it, and its steps once they stand in a workflow.
func TestActionlint(t *testing.T) {
	var a action
	decodeYAML(t, "action.yml", &a)
	type object = map[string]any
	inputs := object{}
	for name := range a.Inputs {
		inputs[name] = object{"type": "string"}
	}
	inlined, err := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": inputs}},
		"jobs": object{"steps": object{"runs-on": "ubuntu-latest", "steps": a.Runs.Steps}},
	})
	if err != nil {
		t.Fatal(err)
	}
	documented := workflowInDocs.FindStringSubmatch(read(t, root, "docs", "hosts.md"))
	if documented == nil || !strings.Contains(documented[1], "YOUR-ORG/policylint@main") {
		t.Fatal("docs/hosts.md has no workflow that uses the action")
	}

	dir := t.TempDir()
	write(t, dir, "action.yml", read(t, root, "action.yml"))
	write(t, dir, ".github/workflows/inlined.yml", string(inlined))
	write(t, dir, ".github/workflows/documented.yml", strings.Replace(documented[1], "YOUR-ORG/policylint@main", "./", 1))
	in(t, dir).commitAll()
	in(t, dir).must("actionlint")
}

var inputExpression = regexp.MustCompile(`\$\{\{ inputs\.([a-z-]+) \}\}`)

// runAction runs the steps of the action in dir as a runner does, up to the first that fails.
func runAction(t *testing.T, dir string, with map[string]string) (last result) {
	var a action
	decodeYAML(t, "action.yml", &a)
	input := func(expression string) string {
		name := inputExpression.FindStringSubmatch(expression)[1]
		if value, ok := with[name]; ok {
			return value
		}
		return a.Inputs[name].Default
	}
	for _, s := range a.Runs.Steps {
		if s.Uses != "" {
			continue // it needs GitHub
		}
		env := []string{"GITHUB_ACTION_PATH=" + root, "RUNNER_TEMP=" + binary("runner")}
		for name, value := range s.Env {
			env = append(env, name+"="+inputExpression.ReplaceAllStringFunc(value, input))
		}
		if last = in(t, dir, env...).run(s.Shell, "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run); last.status != 0 {
			break
		}
	}
	return last
}

func TestAction(t *testing.T) {
	t.Run("flawed", func(t *testing.T) {
		dir := copyExample(t, "flawed")
		r := runAction(t, dir, map[string]string{"sarif-file": "new/the results.sarif", "args": "-format text"})
		if wantRun(t, r, exampleRules...); strings.Count(r.stdout, "::error file=") != len(exampleRules) {
			t.Errorf("want an annotation for each flaw, got %v", r)
		}
		var log struct {
			Runs []struct{ Results []struct{ RuleID string } }
		}
		err := json.Unmarshal([]byte(read(t, dir, "new", "the results.sarif")), &log)
		if err != nil || len(log.Runs) != 1 || len(log.Runs[0].Results) != len(exampleRules) {
			t.Errorf("want a SARIF result for each flaw, got %+v (%v)", log, err)
		}
	})
	t.Run("fixed", func(t *testing.T) {
		wantRun(t, runAction(t, copyExample(t, "fixed"), nil))
	})
	t.Run("flags and packages", func(t *testing.T) {
		dir := copyExample(t, "flawed")
		write(t, dir, "other.yml", "disable: [aliasing, ledgerorder]\n")
		wantRun(t, runAction(t, dir, map[string]string{"args": "-config\nother.yml\n", "packages": ". ./egress"}), "key-env")
	})
	t.Run("a usage error leaves no SARIF", func(t *testing.T) {
		dir := copyExample(t, "fixed")
		r := runAction(t, dir, map[string]string{"args": "-baseline absent.json", "sarif-file": "out.sarif"})
		if _, err := os.Stat(filepath.Join(dir, "out.sarif")); r.status != 2 || err == nil {
			t.Errorf("want status 2 and no file, got %v", r)
		}
	})
	t.Run("a pull request in a shallow clone", func(t *testing.T) {
		origin := in(t, copyExample(t, "flawed"))
		write(t, origin.dir, "allowlist/allowlist.go", read(t, root, "examples", "fixed", "allowlist", "allowlist.go"))
		base := origin.commitAll()
		write(t, origin.dir, "allowlist/allowlist.go", read(t, root, "examples", "flawed", "allowlist", "allowlist.go"))
		origin.commitAll()
		clone := in(t, t.TempDir())
		clone.must("git", "clone", "-q", "--depth=1", "file://"+origin.dir, ".")
		wantRun(t, runAction(t, clone.dir, map[string]string{"new-from-rev": base}), "policy-shared")
	})
	t.Run("a pattern that matches nothing", func(t *testing.T) {
		r := runAction(t, copyExample(t, "fixed"), map[string]string{"packages": "./absent/...", "sarif-file": "out.sarif"})
		if r.status != 2 || !strings.Contains(r.stderr, "absent") {
			t.Errorf("want status 2 and the cause, got %v", r)
		}
	})
}
