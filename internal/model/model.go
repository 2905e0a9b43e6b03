// Package model describes the standard library and other dependencies as data.
//
// A call that no row describes gets one default: its results derive from its
// arguments, it keeps and changes none of them, and any function that it is
// given may be kept and called later.
package model

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/policylint/policylint/internal/text/yamlfile"
)

// A Row says one thing about some functions, methods, fields, variables or types.
type Row struct {
	Packages []string    `yaml:"packages"` // import paths, or "*" and "*/name" for any package, or any fork, that has no rows of its own
	Symbols  []string    `yaml:"symbols"`  // "Func", "Type.Method", "Type.Field", "Type", or "*.Method", "Type.*" and "*" for the rest
	When     []Condition `yaml:"when"`

	Effect     Effect    `yaml:"effect"`
	Subject    Operand   `yaml:"subject"` // what the effect acts on
	Data       []Operand `yaml:"data"`    // what it carries there
	Key        Operand   `yaml:"key"`     // what selects an entry; for a path, the folder that it starts from
	Flags      Operand   `yaml:"flags"`
	FlagsField string    `yaml:"flags-field"` // the field that holds them, if Flags is a struct
	Tag        string    `yaml:"tag"`         // the key of the struct tags that a decoder goes by

	Mask          int64    `yaml:"-"` // the bit of Flags that the effect looks for, on the platform in use
	MaskAsWritten Constant `yaml:"mask"`

	Class  Class   `yaml:"class"`
	Source Source  `yaml:"source"`
	Yields Operand `yaml:"yields"` // where the source appears, if not in the first result

	Same      []Flow `yaml:"same"`    // the very same memory or descriptor
	Derived   []Flow `yaml:"derived"` // data computed from other data
	Callbacks Timing `yaml:"callbacks"`
}

// A Set holds the rows of each symbol. It does not change once made.
type Set struct {
	rows     map[string][]*Row
	platform string
}

type file struct {
	Version int   `yaml:"version"`
	Models  []Row `yaml:"models"`
}

const formatVersion = 1

//go:embed builtin/*.yml
var builtinFiles embed.FS

// Builtin returns the embedded models.
func Builtin() *Set { return builtin() }

var builtin = sync.OnceValue(func() *Set {
	set := &Set{rows: map[string][]*Row{}}
	names, _ := fs.Glob(builtinFiles, "builtin/*.yml")
	for _, name := range names {
		data, err := builtinFiles.ReadFile(name)
		if err == nil {
			err = set.add(name, data)
		}
		if err != nil {
			panic(err)
		}
	}
	return set
})

// With returns s extended by the models in a file.
func (s *Set) With(name string, data []byte) (*Set, error) {
	extended := &Set{rows: maps.Clone(s.rows), platform: s.platform}
	if err := extended.add(name, data); err != nil {
		return nil, err
	}
	return extended, nil
}

func (s *Set) add(name string, data []byte) error {
	var f file
	if err := yamlfile.Decode(name, data, &f); err != nil {
		return err
	}
	if f.Version != formatVersion {
		return fmt.Errorf("%s: the file must say \"version: %d\", the only model format that this release reads", name, formatVersion)
	}
	for i := range f.Models {
		row := &f.Models[i]
		if err := row.validate(); err != nil {
			return fmt.Errorf("%s: model %d: %w", name, i+1, err)
		}
		for _, path := range row.Packages {
			for _, symbol := range row.Symbols {
				// A row may list several versions of one package.
				if key := Unversioned(path) + "." + symbol; !slices.Contains(s.rows[key], row) {
					s.rows[key] = append(slices.Clip(s.rows[key]), row)
				}
			}
		}
	}
	return nil
}

var symbolSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\*|[\pL_][\pL\pN_]*)(\.(\*|[\pL_][\pL\pN_]*))?$`)
})

func (r *Row) validate() error {
	if len(r.Packages) == 0 || len(r.Symbols) == 0 {
		return fmt.Errorf("both packages and symbols are required")
	}
	for _, symbol := range r.Symbols {
		if !symbolSyntax().MatchString(symbol) {
			return fmt.Errorf("symbol %q is not of the form Name or Type.Name", symbol)
		}
	}
	if r.Effect == "" && r.Class == "" && r.Source == "" && r.Callbacks == "" && len(r.Same)+len(r.Derived) == 0 {
		return fmt.Errorf("it says nothing of %s: give an effect, a class, a source, a flow or callbacks", r.Symbols[0])
	}
	return r.checkOperands()
}

// Lookup returns the rows for name, such as "File.Sync", in the package at path.
func (s *Set) Lookup(path, name string) []*Row {
	path = Unversioned(path)
	keys := []string{path + "." + name, path + ".*", "*." + name}
	if owner, member, ok := strings.Cut(name, "."); ok {
		keys = slices.Insert(keys, 1, path+".*."+member, path+"."+owner+".*")
	}
	for _, key := range keys {
		if rows, ok := s.rows[key]; ok {
			return s.resolve(rows)
		}
	}
	if i := strings.LastIndexByte(path, '/'); i > 0 && path[:i] != "*" {
		return s.Lookup("*"+path[i:], name)
	}
	return nil
}

// Rows returns each row of the set once, as it is written.
func (s *Set) Rows() (all []*Row) {
	seen := map[*Row]bool{}
	for _, key := range slices.Sorted(maps.Keys(s.rows)) {
		for _, row := range s.rows[key] {
			if !seen[row] {
				seen[row], all = true, append(all, row)
			}
		}
	}
	return all
}

var (
	majorVersion = regexp.MustCompile(`/v[0-9]+(/|$)`)
	gopkgVersion = regexp.MustCompile(`\.v[0-9]+(/|$)`)
)

// Unversioned returns an import path without its major version, so that one row serves them all.
func Unversioned(path string) string {
	switch {
	case strings.HasPrefix(path, "gopkg.in/"):
		return gopkgVersion.ReplaceAllString(path, "$1")
	case strings.Contains(path, "/v"):
		return majorVersion.ReplaceAllString(path, "$1")
	}
	return path
}
