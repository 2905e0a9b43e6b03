package golist

import (
	"go/build"
	"go/version"
	"strings"
)

// newestLanguage returns the newest version of Go that this program's type checker knows, such as "1.26".
func newestLanguage() string {
	tags := build.Default.ReleaseTags
	return strings.TrimPrefix(tags[len(tags)-1], "go")
}

// isNewer reports whether a version such as "go1.30.1" is beyond that.
func isNewer(v string) bool { return version.Compare(version.Lang(v), "go"+newestLanguage()) > 0 }
