package rule

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/policylint/policylint/docs/rules"
)

func TestEveryRuleHasItsPage(t *testing.T) {
	index, err := rules.Pages.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range All() {
		if !strings.HasPrefix(r.Page(), "# "+r.ID+"\n") || !strings.HasSuffix(r.Summary(), ".") {
			t.Errorf("%s: the page must start with its title and a summary", r.ID)
		}
		for _, heading := range []string{"Why it matters", "What is reported", "What stays quiet", "Flawed", "Fixed", "Remedy", "What defeats the rule"} {
			if r.Section(heading) == "" {
				t.Errorf("%s: no section %q", r.ID, heading)
			}
		}
		if !strings.Contains(string(index), "("+r.ID+".md)") {
			t.Errorf("%s: not in the index", r.ID)
		}
	}
	if pages, _ := fs.Glob(rules.Pages, "*.md"); len(pages) != len(All())+1 {
		t.Errorf("%d pages for %d rules and the index", len(pages), len(All()))
	}
}

func TestEveryRuleHasASeverity(t *testing.T) {
	for _, r := range All() {
		if r.Severity == 0 {
			t.Errorf("%s has none", r.ID)
		}
	}
}
