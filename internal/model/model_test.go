package model_test

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/model"
)

func fileOf(rows ...string) []byte {
	return []byte("version: 1\nmodels:\n  - " + strings.Join(rows, "\n  - ") + "\n")
}

func extend(t *testing.T, s *model.Set, rows ...string) *model.Set {
	t.Helper()
	s, err := s.With("m.yml", fileOf(rows...))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func effectsOf(s *model.Set, path, name string) (effects []model.Effect) {
	for _, row := range s.Lookup(path, name) {
		effects = append(effects, row.Effect)
	}
	return effects
}

func TestLookup(t *testing.T) {
	s := extend(t, model.Builtin(),
		`{packages: [example.com/db/v2/kv], symbols: [Store.Put], effect: record, data: [arg0]}`,
		`{packages: [example.com/db/kv], symbols: [Store.Put, Store.Sync], effect: sync}`,
		`{packages: [example.com/trace], symbols: ["*"], effect: log}`,
		`{packages: [example.com/trace], symbols: [Die], effect: exit}`,
		`{packages: [example.com/trace], symbols: [Gate.*], effect: wait}`,
		`{packages: [gopkg.in/kv.v1, gopkg.in/kv.v2], symbols: [Sync], effect: sync}`,
		`{packages: ["*/engine"], symbols: [Start], effect: guest}`,
		`{packages: ["*"], symbols: [Halt], effect: pause}`)
	for _, test := range []struct {
		path, name string
		want       []model.Effect
	}{
		{"os", "File.Sync", []model.Effect{model.Sync}},
		{"example.com/db/kv", "Store.Put", []model.Effect{model.Record, model.Sync}},
		{"example.com/db/v13/kv", "Store.Sync", []model.Effect{model.Sync}},
		{"example.com/db/vault/kv", "Store.Sync", nil},
		{"example.com/db/kv", "Store.Get", nil},
		{"example.com/trace", "Die", []model.Effect{model.Exit}},
		{"example.com/trace/v3", "Span.End", []model.Effect{model.Log}},
		{"example.com/trace", "Halt", []model.Effect{model.Log}},
		{"example.com/trace", "Gate.Pass", []model.Effect{model.Wait}},
		{"example.com/trace", "Gate", []model.Effect{model.Log}},
		{"gopkg.in/kv.v3", "Sync", []model.Effect{model.Sync}},
		{"example.com/fork/engine/v2", "Start", []model.Effect{model.Guest}},
		{"example.com/engine/parser", "Start", nil},
		{"example.com/other", "Halt", []model.Effect{model.Pause}},
	} {
		if got := effectsOf(s, test.path, test.name); !slices.Equal(got, test.want) {
			t.Errorf("%s.%s has the effects %v, want %v", test.path, test.name, got, test.want)
		}
	}
}

func TestConstantsAreThoseOfThePlatform(t *testing.T) {
	s := extend(t, model.Builtin(),
		`{packages: [p], symbols: [Open], effect: log, mask: O_CLOEXEC}`,
		`{packages: [p], symbols: [Call], effect: log, when: [{operand: arg0, is: [SYS_SECCOMP]}]}`)
	for _, test := range []struct {
		platform      string
		mask, seccomp int64
	}{
		{"", 0x80000, 317},
		{"linux/arm64", 0x80000, 277},
		{"linux/386", 0x80000, 354},
		{"linux/s390x", 0x80000, 348},
		{"darwin/arm64", 0x1000000, 0},
	} {
		s := s.For(test.platform)
		if got := s.Lookup("p", "Open")[0].Mask; got != test.mask {
			t.Errorf("on %q the mask is %#x, want %#x", test.platform, got, test.mask)
		}
		var got int64
		for _, row := range s.Lookup("p", "Call") {
			got = row.When[0].Is[0].Value
		}
		if got != test.seccomp {
			t.Errorf("on %q the row is for call %d, want %d", test.platform, got, test.seccomp)
		}
	}
}

func TestWithLeavesItsSetAlone(t *testing.T) {
	base := extend(t, model.Builtin(), `{packages: [os], symbols: [File.Sync], effect: flush}`, `{packages: [os], symbols: [File.Sync], effect: log}`)
	first := extend(t, base, `{packages: [os], symbols: [File.Sync], effect: record, data: [recv]}`)
	extend(t, base, `{packages: [os], symbols: [File.Sync], effect: exit}`)
	all := []model.Effect{model.Sync, model.Flush, model.Log, model.Record}
	for s, want := range map[*model.Set][]model.Effect{model.Builtin(): all[:1], base: all[:3], first: all} {
		if got := effectsOf(s, "os", "File.Sync"); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestRowIsReadInFull(t *testing.T) {
	got := extend(t, model.Builtin(), `{packages: [p], symbols: [F], when: [{operand: arg0, is: [1, 0x10]}], effect: insert, subject: recv,
      data: ["arg2...", "arg12[]"], key: arg1, flags: arg3, flags-field: Mode, mask: 0x80, class: file, source: fd, yields: param1,
      same: ["arg0[] -> result"], derived: [recv->result2], callbacks: once}`).Lookup("p", "F")
	arg := func(i int) model.Operand { return model.Operand{Kind: model.Argument, Index: i} }
	recv := model.Operand{Kind: model.Receiver}
	want := &model.Row{
		Packages: []string{"p"}, Symbols: []string{"F"},
		When:   []model.Condition{{Operand: arg(0), Is: []model.Constant{{Value: 1}, {Value: 16}}}},
		Effect: model.Insert, Subject: recv, Key: arg(1), Flags: arg(3), FlagsField: "Mode", Mask: 128, MaskAsWritten: model.Constant{Value: 128},
		Data:  []model.Operand{{Kind: model.Rest, Index: 2}, {Kind: model.Argument, Index: 12, Elem: true}},
		Class: model.File, Source: model.FD, Yields: model.Operand{Kind: model.Callback, Index: 1},
		Same:      []model.Flow{{From: model.Operand{Kind: model.Argument, Elem: true}, To: model.Operand{Kind: model.Result}}},
		Derived:   []model.Flow{{From: recv, To: model.Operand{Kind: model.Result, Index: 2}}},
		Callbacks: model.Once,
	}
	if len(got) != 1 || !reflect.DeepEqual(got[0], want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	row := func(rest string) []byte { return fileOf("{packages: [p], symbols: [F], " + rest + "}") }
	for _, test := range []struct {
		file []byte
		want string
	}{
		{nil, `must say "version: 1"`},
		{[]byte("version: 2\n"), `must say "version: 1"`},
		{[]byte("version: 1\nmodel: []\n"), `m.yml:2: unknown key "model"; did you mean "models"?`},
		{[]byte("version: 1\nmodels: {\n"), "m.yml:"},
		{fileOf(`{symbols: [F], effect: log}`), "model 1: both packages and symbols are required"},
		{fileOf(`{packages: [p], symbols: [F], effect: log}`, `{packages: [p], effect: log}`), "model 2: both packages and symbols"},
		{fileOf(`{packages: [p], symbols: ["(*T).M"], effect: log}`), `symbol "(*T).M" is not of the form`},
		{row("subject: recv"), "it says nothing of F"},
		{row("effect: lookup, key: arg0"), `model 1: the effect lookup of F needs an operand as its subject, such as "subject: recv"`},
		{row("effect: lookup, subject: recv"), "needs an operand as its key"},
		{row("effect: record"), "needs an operand as its data"},
		{row("effect: recrod"), `m.yml:3: unknown effect "recrod"; did you mean "record"?`},
		{row("source: own-evn"), `unknown source "own-evn"; did you mean "own-env"?`},
		{row("class: conection"), `unknown class "conection"; did you mean "connection"?`},
		{row("callbacks: soon"), `unknown callbacks value "soon"`},
		{row("effect: log, subject: arg"), `"arg" is no operand`},
		{row("effect: log, data: [arg-1]"), `"arg-1" is no operand`},
		{row("effect: log, mask: high"), "m.yml:3:"},
		{row("effect: log, mask: O_CLOEXCE"), `unknown constant "O_CLOEXCE"; did you mean "O_CLOEXEC"?`},
		{row("same: [arg0]"), `"arg0" is no flow`},
		{row("same: [arg0 -> output]"), `"output" is no operand`},
	} {
		s, err := model.Builtin().With("m.yml", test.file)
		if s != nil || err == nil || !strings.HasPrefix(err.Error(), "m.yml:") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("for\n%sgot the error %v, want %q", test.file, err, test.want)
		}
	}
}

func TestVocabularyIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	for heading, want := range map[string][]string{
		"Effects": sorted(model.Effects), "Classes": sorted(model.Classes), "Sources": sorted(model.Sources), "Timings": sorted(model.Timings),
	} {
		_, section, _ := strings.Cut(string(page), "\n## "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		var got []string
		for line := range strings.Lines(section) {
			if rest, ok := strings.CutPrefix(line, "| `"); ok {
				word, _, _ := strings.Cut(rest, "`")
				got = append(got, word)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("the tables under %s list\n%v, want\n%v", heading, got, want)
		}
	}
}

func sorted[W ~string](words []W) (texts []string) {
	for _, word := range words {
		texts = append(texts, string(word))
	}
	slices.Sort(texts)
	return texts
}
