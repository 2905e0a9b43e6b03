package baseline

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/finding"
)

const (
	sum   = "0123456789abcdef0123456789abcdef"
	valid = `{"version": 1,` + "\n" + `"findings": [{"fingerprint": "` + sum + `", "note": "ours"}]}`
)

func TestRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	for _, want := range [][]Entry{{{sum, sum, "key-fd", "p/é.go", `<"m">`}}, nil} {
		if err := Write(path, want); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(path); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestSpellingsAgree(t *testing.T) {
	for _, text := range []string{"\ufeff" + valid, strings.ReplaceAll(valid, "\n", "\r\n"), strings.Replace(valid, sum, strings.ToUpper(sum), 1)} {
		if got, err := parse([]byte(text)); err != nil || !slices.Equal(got, []Entry{{Fingerprint: sum}}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{" \n", "empty"},
		{"{\n<<<<<<< HEAD\n", "line 2: unresolved merge conflict"},
		{valid[:30], "line 2: invalid JSON"},
		{valid + "\n" + valid, "line 3: invalid JSON"},
		{`{"version": 2, "findings": {}}`, "version 2 needs a newer policylint"},
		{`{"version": "1", "findings": []}`, `"version" cannot be a JSON string`},
		{`{"findings": []}`, "not a baseline"},
		{`{"version": 1}`, "not a baseline"},
		{`[]`, "not a baseline"},
		{"{\"findings\": [],\n\"findings\": []}", `line 2: the key "findings" is set twice`},
		{strings.Replace(valid, sum, "abcd", 1), "entry 1: the fingerprint"},
		{strings.Repeat("[", 100), "limit of 32 levels"},
		{strings.Repeat(" ", maxSize+1), "limit of 16 MiB"},
	} {
		if _, err := parse([]byte(test.text)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestFingerprint(t *testing.T) {
	const line = `if m[fd] == "a b" {`
	original := finding.Finding{Rule: "key-fd", Function: "F", Message: "m", Pos: ir.Position{Package: "p", File: "a.go", Line: 3}}
	first := func(f finding.Finding, line string) string { return new(Fingerprinter).Next(f, line) }
	want := first(original, line)

	moved := original
	moved.Pos.File, moved.Pos.Line, moved.Message = "b.go", 90, "reworded"
	if first(moved, "\t\tif m[ fd ]==\"a b\" { // why\r") != want {
		t.Error("moving, spacing or a comment changes the fingerprint")
	}

	rule, function, pkg := original, original, original
	rule.Rule, function.Function, pkg.Pos.Package = "key-pid", "G", "q"
	var twice Fingerprinter
	twice.Next(original, line)
	for what, got := range map[string]string{
		"rule": first(rule, line), "function": first(function, line), "package": first(pkg, line),
		"code": first(original, `if m[fd] == "ab" {`), "occurrence": twice.Next(original, line),
	} {
		if got == want {
			t.Errorf("another %s has the same fingerprint", what)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(valid))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := parse(data)
		for _, entry := range entries {
			if len(entry.Fingerprint) != len(sum) {
				t.Errorf("accepted %+v", entry)
			}
		}
	})
}
