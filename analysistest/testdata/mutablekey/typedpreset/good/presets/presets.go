package presets

import (
	"path/filepath"
	"slices"
)

var known = map[string][]string{
	"npm":   {"npm.mirror.example"},
	"pip":   {"pypi.mirror.example", "files.mirror.example"},
	"cargo": {"crates.mirror.example"},
}

// For returns the hosts that a package manager needs.
func For(argv []string) []string {
	return slices.Clone(known[filepath.Base(argv[0])])
}
