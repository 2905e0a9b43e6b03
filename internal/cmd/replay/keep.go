package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/config/directive"
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/text/textfile"
)

// keptSuffix follows a module's name in the name of its file.
const keptSuffix = ".ir"

// A module is what is kept of a source tree. It is stored with gob, so that it stays readable when the IR gains a field.
type module struct {
	Dir      string // absolute
	Packages []*pkg
	Programs [][]int // indexes into Packages, in the order of linking
	Errors   []string
}

type pkg struct {
	Dir     string // relative to the module's
	IR      *ir.Package
	Files   []analyzer.File
	Ignores []directive.Ignore
}

func keepCommand(flags *flag.FlagSet, args []string, w io.Writer) error {
	name := flags.String("name", "", "keep the module under this `name`, instead of that of its folder")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() < 2 {
		return errUsage
	}
	folder, dirs := flags.Arg(0), flags.Args()[1:]
	if *name != "" && len(dirs) > 1 {
		return errors.New("-name takes one module")
	}
	if *name != filepath.Base(*name) && *name != "" {
		return fmt.Errorf("-name takes a name, not the path %q", *name)
	}
	for _, dir := range dirs {
		m, err := lower(dir)
		if err != nil {
			return err
		}
		name := cmp.Or(*name, filepath.Base(m.Dir))
		if err := m.write(filepath.Join(folder, name+keptSuffix)); err != nil {
			return err
		}
		fmt.Fprintf(w, "%s: %d packages, %d programs\n", name, len(m.Packages), len(m.Programs))
		printErrors(w, m.Errors)
	}
	return nil
}

// lower loads the packages in and below dir, as the command does.
func lower(dir string) (*module, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var programs [][]*driver.Member
	result, err := driver.Run(context.Background(), driver.Request{
		Dir:    dir,
		Config: new(config.Config),
		Divert: func(program []*driver.Member) { programs = append(programs, program) },
	})
	if err != nil {
		return nil, err
	}
	m := &module{Dir: dir}
	for _, e := range result.Errors {
		m.Errors = append(m.Errors, e.Package+": "+e.Message)
	}
	if len(programs) == 0 {
		return nil, fmt.Errorf("no package loaded in %s: %q", dir, m.Errors)
	}
	indexes := make(map[*driver.Member]int)
	for _, members := range programs {
		var program []int
		for _, member := range members {
			if _, ok := indexes[member]; !ok {
				indexes[member] = len(m.Packages)
				if err := m.add(member); err != nil {
					return nil, err
				}
			}
			program = append(program, indexes[member])
		}
		m.Programs = append(m.Programs, program)
	}
	return m, nil
}

func (m *module) add(member *driver.Member) error {
	decoded, err := ir.Decode(member.Unit.IR)
	if err != nil {
		return err
	}
	dir, err := filepath.Rel(m.Dir, member.Dir)
	if err != nil {
		return err
	}
	m.Packages = append(m.Packages, &pkg{filepath.ToSlash(dir), decoded, member.Unit.Files, member.Unit.Ignores})
	return nil
}

func (m *module) write(path string) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(m); err != nil {
		return err
	}
	return writeFile(path, data.Bytes())
}

func readModule(path string) (*module, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m := new(module)
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(m); err != nil {
		return nil, fmt.Errorf("%s: %w; keep the module again", path, err)
	}
	return m, nil
}

// writeFile replaces a file at one stroke, since another replay may be reading it.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return textfile.Replace(path, data)
}
