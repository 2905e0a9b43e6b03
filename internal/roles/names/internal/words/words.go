// Package words splits identifiers and messages into words, and looks those up in sets.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split returns the words of an identifier or a sentence, in lower case.
// It breaks "allowedIPs", "HTTPProxy" and "egress_v4" where a reader would.
func Split(text string) (words []string) {
	for word := range each(text) {
		words = append(words, strings.ToLower(word))
	}
	return words
}

// each yields the words of text as they are spelled.
func each(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, last := 0, rune(0)
		for i, r := range text {
			isLetter := unicode.IsLetter(r)
			isHump := unicode.IsUpper(r) && (unicode.IsLower(last) || startsWord(text[i+utf8.RuneLen(r):]))
			breaks := !isLetter || isHump
			if breaks && i > start && !yield(text[start:i]) {
				return
			}
			if last = r; !isLetter {
				_, size := utf8.DecodeRuneInString(text[i:])
				start = i + size
			} else if breaks {
				start = i
			}
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

// startsWord reports whether what follows a capital makes it the start of a word, not the end of a plural acronym.
func startsWord(rest string) bool {
	next, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(next) && (next != 's' || unicode.IsLower(second))
}

// A Set is some words that mean much the same.
type Set map[string]bool

// Of returns the set of the words in a list, which are in lower case and separated by spaces.
func Of(list string) Set {
	s := Set{}
	for word := range strings.FieldsSeq(list) {
		s[word] = true
	}
	return s
}

func (s Set) has(word string) bool { return s[word] || s[strings.TrimSuffix(word, "s")] }

// In reports whether any word of the texts, or its singular, is in s.
func (s Set) In(texts ...string) bool {
	for _, text := range texts {
		for word := range each(text) {
			if s.has(strings.ToLower(word)) {
				return true
			}
		}
	}
	return false
}

// Starts reports whether the first word of text is in s.
func (s Set) Starts(text string) bool {
	for word := range each(text) {
		return s[strings.ToLower(word)]
	}
	return false
}

// Ends reports whether the last word of text, or its singular, is in s.
func (s Set) Ends(text string) bool {
	last := ""
	for last = range each(text) {
	}
	return s.has(strings.ToLower(last))
}
