package rule

import (
	"strings"

	"github.com/policylint/policylint/docs/rules"
)

// Page returns the rule's page, in Markdown.
func (r Rule) Page() string {
	// A test proves that every rule has its page.
	page, _ := rules.Pages.ReadFile(r.ID + ".md")
	// Git may have checked it out with CRLF.
	return strings.ReplaceAll(string(page), "\r\n", "\n")
}

// Summary returns the sentence under the title of the rule's page.
func (r Rule) Summary() string {
	_, body, _ := strings.Cut(r.Page(), "\n\n")
	return firstParagraph(body)
}

// Reason returns, on one line, the first paragraph about why the rule matters.
func (r Rule) Reason() string { return firstParagraph(r.Section("Why it matters")) }

// Section returns the text under a second-level heading of the rule's page.
func (r Rule) Section(heading string) string {
	_, rest, _ := strings.Cut(r.Page(), "\n## "+heading+"\n")
	text, _, _ := strings.Cut(rest, "\n## ")
	return strings.TrimSpace(text)
}

func firstParagraph(text string) string {
	paragraph, _, _ := strings.Cut(text, "\n\n")
	return strings.Join(strings.Fields(paragraph), " ")
}
