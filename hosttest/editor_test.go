package hosttest

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"
)

var taskInDocs = regexp.MustCompile("(?s)```json\n(.*?)```")

func TestVSCodeTask(t *testing.T) {
	var file struct {
		Tasks []struct {
			Command        string
			Args           []string
			ProblemMatcher struct {
				Pattern struct {
					Regexp     string
					File, Code int
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(taskInDocs.FindStringSubmatch(read(t, root, "docs", "hosts.md"))[1]), &file); err != nil {
		t.Fatal(err)
	}
	task, dir := file.Tasks[0], copyExample(t, "flawed")
	r, pattern := in(t, dir).run(binary(task.Command), task.Args...), task.ProblemMatcher.Pattern
	var rules []string
	for _, match := range regexp.MustCompile("(?m)"+pattern.Regexp).FindAllStringSubmatch(r.stdout+r.stderr, -1) {
		read(t, dir, match[pattern.File])
		rules = append(rules, match[pattern.Code])
	}
	if slices.Sort(rules); !slices.Equal(rules, exampleRules) {
		t.Errorf("the pattern finds %q in %v", rules, r)
	}
}
