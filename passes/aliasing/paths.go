package aliasing

import (
	"path"
	"regexp"
	"strings"

	"github.com/policylint/policylint/internal/analysis/valueflow"
)

// cutDir returns the rest of a path that is at or under dir.
func cutDir(file, dir string) (rest string, ok bool) {
	if file == dir {
		return "", true
	}
	if rest, ok = strings.CutPrefix(file, strings.TrimSuffix(dir, "/")); !ok {
		return "", false
	}
	return strings.CutPrefix(rest, "/")
}

// isSpecific reports whether a text can be told from others: it is not empty, and has no nameless part.
// An option is no path either, though it may seem to be one, since the elements of a command line are not told apart.
func isSpecific(text string) bool {
	return text != "" && text[0] != '-' && !strings.Contains(text, "‹…›")
}

// rooted matches a path that starts at a root, of Windows too, or with a part that is unknown.
var rooted = regexp.MustCompile(`^([/\\~$‹]|[A-Za-z]:)`)

// ownDirectory matches the variable that a program, or its shell, expands to the working directory.
var ownDirectory = regexp.MustCompile(`^\$(PWD\b|\{PWD\}|\(pwd\))`)

func absolute(file string) string {
	file = ownDirectory.ReplaceAllLiteralString(file, valueflow.WorkingDirectory)
	if !rooted.MatchString(file) {
		file = valueflow.WorkingDirectory + "/" + file
	}
	return path.Clean(file)
}

func isBareHome(dir string) bool {
	return valueflow.IsInHome(dir) && !strings.Contains(path.Clean(dir), "/")
}
