// Package shell splits the simple scripts that programs hand to "sh -c".
//
// It knows quotes and the operators between commands, but expands nothing. A part
// between ‹ and ›, which stands for text that is not known, stays whole within its word.
package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// IsShell reports whether a program is a POSIX shell.
func IsShell(program string) bool {
	return slices.Contains([]string{"sh", "ash", "bash", "dash", "ksh", "zsh"}, path.Base(program))
}

const (
	unknown = `‹[^›]*›`
	quoted  = `'(?:` + unknown + `|[^'])*'|"(?:` + unknown + `|\\.|[^"])*"`
	escaped = `\\.`
)

var (
	token   = regexp.MustCompile(`#.*|(?:` + unknown + `|` + quoted + `|` + escaped + `|\$\([^)]*\)|[<>]&|[^\s;&|()])+|[;&|()\n]`)
	quoting = regexp.MustCompile(unknown + `|` + quoted + `|` + escaped)
)

// Commands returns the words of each command in a script, without their quotes.
func Commands(script string) (commands [][]string) {
	var words []string
	for _, text := range token.FindAllString(strings.ReplaceAll(script, "\\\n", "")+"\n", -1) {
		if !strings.ContainsAny(text[:1], "#;&|()\n") {
			words = append(words, quoting.ReplaceAllStringFunc(text, unquote))
		} else if len(words) > 0 {
			commands, words = append(commands, words), nil
		}
	}
	return commands
}

func unquote(part string) string {
	switch part[0] {
	case '\'', '"':
		return part[1 : len(part)-1]
	case '\\':
		return part[1:]
	}
	return part
}
