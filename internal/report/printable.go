package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable spells out, as Go escapes, whatever in s could move a terminal's
// cursor, start a new line or reorder text.
func Printable(s string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\t':
			b.WriteByte(' ')
		case unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		}
		s = s[size:]
	}
	return b.String()
}

// PrintableLines is Printable for text whose lines and indentation must stay.
func PrintableLines(s string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(s), "\n")
	return strings.Join(Convert(lines, Printable), "\n")
}
