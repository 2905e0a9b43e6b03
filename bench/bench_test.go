//go:build unix

package main

import (
	"strings"
	"testing"
	"time"

	"github.com/policylint/policylint/bench/generate"
)

// TestGeneratedModule checks that the module compiles, that policylint finds just
// the planted flaws, and that it still does after each of the edits.
func TestGeneratedModule(t *testing.T) {
	b := &bench{work: t.TempDir()}
	if _, err := goCommand(t.Context(), "..", "build", "-o", b.work, "./cmd/policylint"); err != nil {
		t.Fatal(err)
	}
	m, err := b.generated("module", 3000)
	if err != nil {
		t.Fatal(err)
	}
	if err := m.prepare(t.Context()); err != nil {
		t.Fatal(err)
	}
	if m.lines < 3000 || m.lines > 4200 || m.flaws != 3 || !strings.HasSuffix(m.edited, "base.go") {
		t.Errorf("got the module %+v", m)
	}
	if err := generate.CopyMain(m.dir, 1); err != nil {
		t.Fatal(err)
	}
	for _, s := range scenarios {
		if err := s.prepare(b, m); err != nil {
			t.Fatal(err)
		}
		if c, err := b.policylint(t.Context(), m); err != nil || c.cpu == 0 || c.peak == 0 {
			t.Errorf("%s: cost %+v, error %v", s.name, c, err)
		}
	}
}

func TestReportMarksWhatExceedsItsLimit(t *testing.T) {
	r, m := new(report), &module{name: "m"}
	r.addScenario(m, scenarios[0], cost{cpu: 20, peak: 150}, cost{cpu: 100, peak: 100})
	if r.exceeded {
		t.Error("a cost at the limit exceeds it")
	}
	r.addScenario(m, scenarios[0], median([]cost{{cpu: 90}, {cpu: 1}, {cpu: 26}}), cost{cpu: 100, peak: 100})
	var out strings.Builder
	if r.print(&out); !r.exceeded || !strings.Contains(out.String(), "| **0.26** (over 0.2) |") {
		t.Errorf("exceeded is %t for:\n%s", r.exceeded, &out)
	}
}

func TestSizeLimit(t *testing.T) {
	for _, test := range []struct {
		module   module
		seconds  time.Duration
		exceeded bool
	}{
		{module{lines: 1000}, 10, false},
		{module{lines: 1000}, 11, true},
		{module{lines: 200_000}, 40, false},
		{module{lines: 200_000, exhausted: true}, 1, true},
	} {
		r := new(report)
		if r.addSize(&test.module, cost{cpu: test.seconds * time.Second}); r.exceeded != test.exceeded {
			t.Errorf("%+v: exceeded is %t", test, r.exceeded)
		}
	}
}
