package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/rule/finding"
)

const fingerprintSize = 16 // bytes

// A Fingerprinter names findings by what they are, not by where they are:
// by rule, package, function and the tokens of the line. The zero value is ready.
type Fingerprinter struct {
	seen map[string]int
}

// Next returns the fingerprint of f, which lies on the given line of source.
// Findings that are alike in all else are told apart by the order of the calls.
func (p *Fingerprinter) Next(f finding.Finding, line string) string {
	if p.seen == nil {
		p.seen = make(map[string]int)
	}
	key := fmt.Sprintf("%q %q %q %q", f.Rule, f.Pos.Package, f.Function, tokens(line))
	p.seen[key]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", key, p.seen[key]))
	return hex.EncodeToString(sum[:fingerprintSize])
}

// Key returns a name for a finding of a rule, on the given line of source, that survives a move and the
// renaming of variables and functions. It keeps the operators, the literals, what is predeclared and what
// follows a dot, and tells the other identifiers only from one another. Findings may share a key.
func Key(rule, line string) string {
	words := tokens(line)
	var names []string
	for i, word := range words {
		isSelected := i > 0 && words[i-1] == "."
		if isSelected || !token.IsIdentifier(word) || types.Universe.Lookup(word) != nil {
			continue
		}
		if !slices.Contains(names, word) {
			names = append(names, word)
		}
		words[i] = fmt.Sprint("$", slices.Index(names, word))
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", rule, words))
	return hex.EncodeToString(sum[:fingerprintSize])
}

// tokens returns a line's code, free of spacing and comments,
// or the words of a line that is only a comment.
func tokens(line string) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(line)), []byte(line), nil, 0)
	var words []string
	for {
		switch _, kind, text := s.Scan(); {
		case kind == token.EOF && words == nil:
			return strings.Fields(line)
		case kind == token.EOF:
			return words
		case kind.IsLiteral():
			words = append(words, text)
		case kind != token.SEMICOLON:
			words = append(words, kind.String())
		}
	}
}
