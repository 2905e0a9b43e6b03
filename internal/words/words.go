// Package words reads identifiers and messages as English.
// Roles are inferred from structure; these words only support or veto a guess.
package words

import (
	"slices"
	"strings"
	"unicode"
)

// Split returns the words of an identifier or a sentence, in lower case.
// It breaks "allowedIPs", "HTTPProxy" and "egress_v4" where a reader would.
func Split(text string) []string {
	var words []string
	runes, start := []rune(text), 0
	emit := func(end int) {
		if end > start {
			words = append(words, strings.ToLower(string(runes[start:end])))
		}
		start = end
	}
	for i, r := range runes {
		switch {
		case !unicode.IsLetter(r):
			emit(i)
			start++
		case i > start && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || startsWord(runes[i+1:])):
			emit(i)
		}
	}
	emit(len(runes))
	return words
}

// startsWord reports whether what follows a capital makes it the start of a word, not the end of a plural acronym.
func startsWord(rest []rune) bool {
	if len(rest) == 0 || !unicode.IsLower(rest[0]) {
		return false
	}
	return rest[0] != 's' || len(rest) > 1 && unicode.IsLower(rest[1])
}

// A Set is some words that mean much the same.
type Set map[string]bool

func set(list string) Set {
	s := Set{}
	for word := range strings.FieldsSeq(list) {
		s[word] = true
	}
	return s
}

func (s Set) has(word string) bool { return s[word] || s[strings.TrimSuffix(word, "s")] }

// In reports whether any word of the texts, or its singular, is in s.
func (s Set) In(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return text != "" && slices.ContainsFunc(Split(text), s.has) })
}

// Starts reports whether the first word of text is in s.
func (s Set) Starts(text string) bool {
	words := Split(text)
	return len(words) > 0 && s[words[0]]
}

// Ends reports whether the last word of text, or its singular, is in s.
func (s Set) Ends(text string) bool {
	words := Split(text)
	return len(words) > 0 && s.has(words[len(words)-1])
}

// Refuses reports whether a message or name turns something down: "denied", "ErrNotAllowed", "may not connect".
func Refuses(text string) bool {
	words := Split(text)
	negated := false
	for i, word := range words {
		switch {
		case refusing[word] && !negated:
			return true
		case negated && (Allowing.has(word) || Rules.has(word) || word == "scope" || word == "listed"), word == "outside", word == "limits" && i > 0 && words[i-1] == "off":
			return true
		case word == "not" && i > 0 && words[i-1] == "may":
			return true
		}
		negated = negated || word == "not" || word == "out" || word == "no"
	}
	return false
}

// Confines reports whether a name speaks, even in part, of egress, a sandbox or a jail.
func Confines(name string) bool {
	return slices.ContainsFunc(Split(name), func(word string) bool {
		isEgress := strings.Contains(word, "egress") && !strings.HasPrefix(word, "regress")
		return isEgress || strings.Contains(word, "sandbox") || strings.Contains(word, "jail")
	})
}
