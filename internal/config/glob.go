package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Pattern is a glob for files or folders, in which ** spans folders.
type Pattern string

// maxAlternatives bounds the patterns that one with braces may stand for.
const maxAlternatives = 256

// UnmarshalText refuses a pattern that could match nothing.
func (p *Pattern) UnmarshalText(text []byte) error {
	glob := slashed(string(text))
	// "dir/..." is how the go command spells "dir/**".
	glob = path.Clean(strings.TrimSuffix(glob, "/..."))
	switch {
	case len(text) == 0 || !doublestar.ValidatePattern(glob):
		return fmt.Errorf("malformed pattern %.200q", text)
	case path.IsAbs(glob):
		return fmt.Errorf("the pattern %.200q must be relative to the config file; drop the leading slash", text)
	case strings.HasPrefix(glob, "!"):
		return fmt.Errorf("the pattern %.200q is negated, which is not supported", text)
	case alternatives(glob) == nil:
		return fmt.Errorf("the braces in the pattern %.200q give more than the limit of %d alternatives", text, maxAlternatives)
	}
	*p = Pattern(glob)
	return nil
}

// matches reports whether p matches the file, or a folder that holds it.
func (p Pattern) matches(file string) bool {
	return slices.ContainsFunc(alternatives(string(p)), func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(path.Join(glob, "**"), file)
	})
}

// alternatives returns the globs without braces that a valid glob stands for, or nil if there are too many.
// Left to itself, the matcher backtracks over braces in exponential time.
func alternatives(glob string) (plain []string) {
	if strings.Count(glob, "{") > maxAlternatives {
		return nil
	}
	for todo := []string{glob}; len(todo) > 0; todo = todo[1:] {
		marks := firstGroup(todo[0])
		if marks == nil {
			plain = append(plain, todo[0])
			continue
		}
		choices := len(marks) - 1 // they take the place of todo[0]
		if len(plain)+len(todo[1:])+choices > maxAlternatives {
			return nil
		}
		before, after := todo[0][:marks[0]], todo[0][marks[len(marks)-1]+1:]
		for i, mark := range marks[1:] {
			todo = append(todo, before+todo[0][marks[i]+1:mark]+after)
		}
	}
	return plain
}

// firstGroup returns the offsets of the first opening brace, of its own commas and of its closing brace.
func firstGroup(glob string) (marks []int) {
	depth, inClass := 0, false
	for i, r := range glob {
		switch {
		case inClass || r == '[':
			inClass = r != ']'
		case r == '{':
			if depth++; depth == 1 {
				marks = append(marks, i)
			}
		case r == ',' && depth == 1:
			marks = append(marks, i)
		case r == '}' && depth > 0:
			if depth--; depth == 0 {
				return append(marks, i)
			}
		}
	}
	return nil
}
