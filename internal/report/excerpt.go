package report

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// The widest parts of an excerpt, in terminal cells.
const (
	widthBefore = 80
	widthToken  = 40
	widthAfter  = 80
)

// cells measures text without a look at the locale, which must not change the output.
var cells = runewidth.Condition{StrictEmojiNeutral: true}

// annotate returns the line of l, unindented and cut to a readable width,
// and carets that lie under the token at its column.
func annotate(l Location) (line, underline string) {
	start, end := l.token()
	before := Printable(strings.TrimLeft(l.Source[:start], " \t"))
	if excess := cells.StringWidth(before) - widthBefore; excess > 0 {
		before = cells.TruncateLeft(before, excess+len("..."), "...")
	}
	token := Printable(l.Source[start:end])
	width := min(max(cells.StringWidth(token), 1), widthToken)
	rest := cells.Truncate(token+Printable(l.Source[end:]), width+widthAfter, "...")
	return strings.TrimRight(before+rest, " "), strings.Repeat(" ", cells.StringWidth(before)) + strings.Repeat("^", width)
}

// token returns the extent in Source of the word at the column. A call, an index
// or a literal's field is placed at its bracket or colon, which stands for the name before it.
func (l Location) token() (start, end int) {
	at := l.offset()
	for at > 0 && at < len(l.Source) && !utf8.RuneStart(l.Source[at]) {
		at--
	}
	before, after := l.Source[:at], l.Source[at:]
	if strings.HasPrefix(after, "//") {
		return at, at + len(strings.Fields(after)[0])
	}
	if word := len(after) - len(strings.TrimLeftFunc(after, inWord)); word > 0 {
		return at, at + word
	}
	if name := len(strings.TrimRightFunc(before, inWord)); name < at && strings.IndexAny(after, "([{:") == 0 {
		return name, at
	}
	if operator := len(after) - len(strings.TrimLeft(after, "=!<>&|")); operator > 0 {
		return at, at + operator
	}
	_, size := utf8.DecodeRuneInString(after)
	return at, at + size
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
