// Package suggest words the error for a misspelled name.
package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longest bounds how much of a name is compared and quoted.
const longest = 80

// Unknown returns an error which says that word is no valid kind of thing,
// and names the nearest of the valid words.
func Unknown(kind, word string, valid []string) error {
	if len(word) > longest {
		word = strings.ToValidUTF8(word[:longest], "") + "..."
	}
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q", kind, word)
	}
	nearest := Nearest(word, valid)
	if distance(word, nearest) > max(utf8.RuneCountInString(word), len(nearest))/2 {
		return fmt.Errorf("unknown %s %q; the nearest is %q, out of: %s", kind, word, nearest, strings.Join(valid, ", "))
	}
	return fmt.Errorf("unknown %s %q; did you mean %q?", kind, word, nearest)
}

// Nearest returns the first of the valid words, of which there must be some, that is most like word.
func Nearest(word string, valid []string) string {
	return slices.MinFunc(valid, func(a, b string) int { return distance(word, a) - distance(word, b) })
}

func distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}
