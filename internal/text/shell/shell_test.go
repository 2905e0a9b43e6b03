package shell

import (
	"reflect"
	"testing"
)

func TestCommands(t *testing.T) {
	for script, want := range map[string][][]string{
		"":                               nil,
		"cd /w && exec run -v a:b | tee": {{"cd", "/w"}, {"exec", "run", "-v", "a:b"}, {"tee"}},
		`run "a b":'c;d' e\ f`:           {{"run", "a b:c;d", "e f"}},
		"run \\\n  -x # -y\n(next)":      {{"run", "-x"}, {"next"}},
		`run "‹Getenv#["A B"]›/x" ‹a;b›`: {{"run", `‹Getenv#["A B"]›/x`, "‹a;b›"}},
		"run $(pwd):/w 2>&1 a#b":         {{"run", "$(pwd):/w", "2>&1", "a#b"}},
		`run "unclosed`:                  {{"run", `"unclosed`}},
	} {
		if got := Commands(script); !reflect.DeepEqual(got, want) {
			t.Errorf("Commands(%q) = %q, want %q", script, got, want)
		}
	}
}
