package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/finding"
)

var (
	flaw   = Location{"rpc/grant.go", 41, 16, "\ts.policy.Allow(host)"}
	sample = Report{
		Findings: []Finding{{
			Location: flaw, Rule: "ledger-late", Message: "recorded too late", Remedy: "record first", Fingerprint: "f1",
			Severity: finding.SeverityMedium,
			Trace: []Step{
				{Location{"rpc/a b#é.go", 8, 16, "\t\"世界𝒳\"; serve(s)"}, "a request arrives"},
				{flaw, "takes effect"},
				{Location{"gone.go", 3, 2, ""}, "is recorded"},
			},
		}, {
			Location: Location{"a,b:c.go", 2, 1, "fd := 3"}, Rule: "key-fd", Message: "100% m[fd](x) T{0}", Fingerprint: "f2", Key: "k2",
			Severity: finding.SeverityHigh, Confidence: finding.ConfidenceLow,
		}},
		Ignored: []Finding{{Location: flaw, Rule: "key-env", Message: "hidden", Reason: "set once"}},
		Omitted: Omitted{Hidden: Hidden{Severity: 2, Confidence: 3}},
		Errors:  []Error{{Package: "app/broken", Message: "one\ntwo"}},
	}
)

func plainText(w io.Writer, r Report) error { return Text(w, r, false) }

func render(t *testing.T, write func(io.Writer, Report) error, r Report) string {
	t.Helper()
	var b bytes.Buffer
	if err := write(&b, r); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestText(t *testing.T) {
	const want = `a,b:c.go:2:1: 100% m[fd](x) T{0} (key-fd)
     2 | fd := 3
       | ^^
  high severity, low confidence

rpc/grant.go:41:16: recorded too late (ledger-late)
  1. rpc/a b#é.go:8
      8 | "世界𝒳"; serve(s)
        |          ^^^^^ a request arrives
  2. rpc/grant.go:41
     41 | s.policy.Allow(host)
        |          ^^^^^ takes effect
  3. gone.go:3
        | is recorded
  medium severity, high confidence
  remedy: record first

rpc/grant.go:41:16: ignored: hidden (key-env)
  reason: set once

`
	expect(t, render(t, plainText, sample), want)

	coloured := render(t, func(w io.Writer, r Report) error { return Text(w, r, true) }, sample)
	if coloured == want {
		t.Error("no colour")
	}
	expect(t, regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured, ""), want)
}

func TestUnderlinedToken(t *testing.T) {
	for marked, want := range map[string]string{
		"a.‸größe = 1": "größe", "m‸[k]": "m", "T{hosts‸: h}": "hosts", "a ‸!= b": "!=", "f()‸()": "(", "x‸": "",
	} {
		l := Location{Column: strings.Index(marked, "‸") + 1, Source: strings.Replace(marked, "‸", "", 1)}
		if start, end := l.token(); l.Source[start:end] != want {
			t.Errorf("%s: got %q, want %q", marked, l.Source[start:end], want)
		}
	}
}

func TestLongLineIsCutAroundTheToken(t *testing.T) {
	filler := strings.Repeat("x, ", 1000)
	line, underline := annotate(Location{Column: len(filler) + 1, Source: filler + "here, " + filler})
	if len(line) > 200 || strings.Index(line, "here") != strings.Index(underline, "^^^^") {
		t.Errorf("got:\n%s\n%s", line, underline)
	}
}

func TestGitHub(t *testing.T) {
	expect(t, render(t, GitHub, sample), `::error file=rpc/grant.go,line=41,col=16,title=policylint ledger-late::recorded too late (ledger-late)%0A1. rpc/a b#é.go:8: a request arrives%0A2. rpc/grant.go:41: takes effect%0A3. gone.go:3: is recorded%0Amedium severity, high confidence%0ARemedy: record first
::error file=a%2Cb%3Ac.go,line=2,col=1,title=policylint key-fd::100%25 m[fd](x) T{0} (key-fd)%0Ahigh severity, low confidence
::notice file=rpc/grant.go,line=41,col=16,title=policylint key-env::ignored: hidden (key-env)%0AReason: set once
::error title=policylint could not analyse everything::app/broken: one%0Atwo
`)
}

func TestJSON(t *testing.T) {
	compact := func(r Report) string {
		var b bytes.Buffer
		if err := json.Compact(&b, []byte(render(t, JSON, r))); err != nil {
			t.Fatal(err)
		}
		return b.String()
	}
	const omitted = `"hidden":{"disabled":0,"excluded":0,"generated":0,"suppressed":0,"severity":%d,"confidence":%d,"old":0},` +
		`"skipped":{"tag":0,"platform":0,"cgo":0,"files":[]},"partial":false,"warnings":[]`
	expect(t, compact(Report{}), `{"version":1,"findings":[],`+fmt.Sprintf(omitted, 0, 0)+`,"errors":[]}`)
	expect(t, compact(Report{Findings: sample.Findings[1:], Ignored: []Finding{}, Omitted: sample.Omitted, Errors: sample.Errors}),
		`{"version":1,"findings":[{"rule":"key-fd","pass":"mutablekey","severity":"high","confidence":"low","message":"100% m[fd](x) T{0} (key-fd)",`+
			`"file":"a,b:c.go","line":2,"column":1,"trace":[],"remedy":"","fingerprint":"f2","key":"k2"}],`+
			`"ignored":[],`+fmt.Sprintf(omitted, 2, 3)+`,"errors":[{"package":"app/broken","message":"one\ntwo"}]}`)
}

func TestRemedyIsGivenOnce(t *testing.T) {
	other := sample.Findings[0]
	other.Remedy = "sync first"
	text := render(t, plainText, Report{Findings: []Finding{sample.Findings[0], sample.Findings[0], other}})
	if strings.Count(text, "remedy: record first") != 1 || strings.Count(text, "remedy: sync first") != 1 {
		t.Errorf("want each remedy once, got:\n%s", text)
	}
}

func TestLine(t *testing.T) {
	expect(t, render(t, Line, sample), `rpc/grant.go:41:16: medium: recorded too late (ledger-late)
a,b:c.go:2:1: high, low confidence: 100% m[fd](x) T{0} (key-fd)
rpc/grant.go:41:16: ignored: hidden (key-env)
`)
}

func TestSARIFMatchesItsSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("testdata/sarif-schema-2.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(log string) error {
		doc, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
		if err != nil {
			return err
		}
		return schema.Validate(doc)
	}
	for name, r := range map[string]Report{"empty": {}, "subfolder": {Root: "/a b", Warnings: []string{"skipped"}}, "sample": sample, "odd text": reportOf(oddText, 3)} {
		if err := validate(render(t, SARIF, r)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if validate(strings.Replace(render(t, SARIF, sample), "startLine", "firstLine", 1)) == nil {
		t.Error("the schema accepts an invalid log")
	}
	if !strings.Contains(render(t, SARIF, Report{}), `"results": []`) {
		t.Error("a clean log must have an empty list of results")
	}
}

func TestSARIF(t *testing.T) {
	var log sarifLog
	if err := json.Unmarshal([]byte(render(t, SARIF, sample)), &log); err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	if len(run.Results) != 2 || run.Invocations[0].Successful {
		t.Fatalf("want the two open findings of a failed run, got %+v and %+v", run.Results, run.Invocations)
	}
	first := run.Results[0]
	late, _ := rule.Lookup("ledger-late")
	expect(t, run.Tool.Driver.Rules[first.RuleIndex].Help.Markdown, late.Page())
	expect(t, first.Fingerprints["policylint/v1"], "f1")
	expect(t, run.Results[1].Message.Text, `100% m\[fd\](x) T{{0}} (key-fd)`)

	want := sarifLocation{
		sarifPhysical{sarifArtifact{"rpc/a%20b%23%C3%A9.go", "%SRCROOT%"}, sarifRegion{StartLine: 8, StartColumn: 10}},
		sarifMessage{Text: "a request arrives"},
	}
	if got := first.CodeFlows[0].Threads[0].Steps[0].Location; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSARIFLevels(t *testing.T) {
	r := sample
	r.Findings = append(slices.Clone(r.Findings),
		Finding{Rule: "ledger-missing", Severity: finding.SeverityLow}, Finding{Rule: rule.BadDirective, Severity: finding.SeverityMedium})
	var log sarifLog
	if err := json.Unmarshal([]byte(render(t, SARIF, r)), &log); err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	for i, want := range [][2]string{
		{"warning 5.5 high medium high", "warning 5.5 high"},
		{"error 8.0 low high low", "error 8.0 high"},
		{"note 2.0 high low high", "warning 5.5 high"},
		{"warning  high medium high", "warning  high"},
	} {
		result := run.Results[i]
		p, of := result.Properties, run.Tool.Driver.Rules[result.RuleIndex]
		expect(t, strings.Join([]string{result.Level, p.SecuritySeverity, p.Precision, p.Severity, p.Confidence}, " "), want[0])
		expect(t, strings.Join([]string{of.Default.Level, of.Properties.SecuritySeverity, of.Properties.Precision}, " "), want[1])
	}
	if run.Properties.Hidden != sample.Hidden {
		t.Errorf("hidden: got %+v, want %+v", run.Properties.Hidden, sample.Hidden)
	}
}

const oddText = "a\x1b[2J\r\n::warning::b\u202e\u009b\x7f\xff\U000e0041"

func reportOf(text string, column int) Report {
	at := Location{text, 1, column, text}
	f := Finding{Location: at, Rule: "key-fd", Severity: finding.SeverityHigh, Message: text, Remedy: text, Reason: text, Trace: []Step{{at, text}}}
	return Report{Findings: []Finding{f}, Ignored: []Finding{f}}
}

func FuzzTextStaysText(f *testing.F) {
	f.Add(oddText, 3)
	f.Add("é", 2)
	f.Add("//", 99)
	f.Fuzz(func(t *testing.T, text string, column int) {
		r := reportOf(text, column)
		for name, write := range map[string]func(io.Writer, Report) error{"text": plainText, "json": JSON, "sarif": SARIF, "github": GitHub} {
			got := render(t, write, r)
			if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
				t.Errorf("%s holds a control character: %q", name, got)
			}
		}
		if got := render(t, GitHub, r); strings.Count(got, "\n") != 2 {
			t.Errorf("want two commands, got %q", got)
		}
		var doc jsonReport
		if err := json.Unmarshal([]byte(render(t, JSON, r)), &doc); err != nil || doc.Findings[0].Remedy != string([]rune(text)) {
			t.Errorf("JSON does not give the text back: %+v, %v", doc, err)
		}
	})
}
