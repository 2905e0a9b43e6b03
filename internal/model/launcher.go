package model

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/policylint/policylint/internal/text/yamlfile"
)

// A Launcher is a program that runs another in a sandbox.
type Launcher struct {
	Programs []string `yaml:"programs"`
	Verbs    []string `yaml:"verbs"` // if there are any, it needs one of them to run something

	// Its options.
	Writable []string `yaml:"writable"`  // followed by a source and a target
	ReadOnly []string `yaml:"read-only"` // likewise
	Volumes  []string `yaml:"volumes"`   // followed by SOURCE:TARGET[:OPTIONS], or by KEY=VALUE pairs
	Network  []string `yaml:"network"`   // these switch the sandbox's network
}

//go:embed launchers.yml
var launcherFile []byte

var launchers = sync.OnceValue(func() (all []*Launcher) {
	if err := yamlfile.Decode("launchers.yml", launcherFile, &all); err != nil {
		panic(err)
	}
	return all
})

// LauncherOf returns the launcher with the name or path, or nil.
func LauncherOf(program string) *Launcher {
	for _, l := range launchers() {
		if slices.Contains(l.Programs, path.Base(program)) {
			return l
		}
	}
	return nil
}

// HasOption reports whether an argument is one of the options that l lists, with or without a value.
func (l *Launcher) HasOption(argument string) bool {
	name, _, _ := strings.Cut(argument, "=")
	return slices.Contains(slices.Concat(l.Writable, l.ReadOnly, l.Volumes, l.Network), name)
}
