package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/policylint/policylint/internal/text/textfile"
)

// A replay is one run over the modules that are kept in a folder.
type replay struct {
	folder                string
	save, against         string
	program               string
	strict                bool
	findings, roles, json bool
}

func runCommand(flags *flag.FlagSet, args []string, w io.Writer) error {
	var r replay
	flags.StringVar(&r.save, "save", "", "save the run under this `name`")
	flags.StringVar(&r.against, "against", "", "print how findings and roles differ from the run of this `name`")
	flags.StringVar(&r.program, "program", "", "analyse only the programs whose root package has one of these comma-separated `words` in its path")
	flags.BoolVar(&r.strict, "strict", false, "add the strict checks")
	flags.BoolVar(&r.findings, "findings", false, "print the findings, with their traces")
	flags.BoolVar(&r.roles, "roles", false, "print the roles, with their evidence")
	flags.BoolVar(&r.json, "json", false, "print only a line of JSON for each module")
	profile := flags.String("cpuprofile", "", "write a CPU profile to this `file`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() == 0 {
		return errUsage
	}
	if r.save != "" && !filepath.IsLocal(r.save) {
		return fmt.Errorf("-save takes a name, and %q leads out of the folder of runs", r.save)
	}
	r.folder = flags.Arg(0)
	names, err := r.modules(flags.Args()[1:])
	if err != nil {
		return err
	}
	if r.against != "" {
		if _, err := os.Stat(r.runFolder(r.against)); err != nil {
			return fmt.Errorf("no run is saved as %q: %w", r.against, err)
		}
	}
	if *profile != "" {
		file, err := createProfile(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	return r.run(names, w)
}

// createProfile replaces no file but an empty one or an earlier profile.
func createProfile(name string) (*os.File, error) {
	profile := textfile.Kind{Name: "a CPU profile", Limit: 256 << 20, Is: isProfile}
	if err := profile.CheckTarget(name); err != nil {
		return nil, err
	}
	return os.Create(name)
}

// isProfile looks for the name of a sample type, since other files are compressed too.
func isProfile(data []byte) bool {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return false
	}
	content, _ := io.ReadAll(unzipped) // an interrupted run leaves a part
	return bytes.Contains(content, []byte("\x32\x0bnanoseconds"))
}

// modules returns the names of the kept modules that contain one of the words.
func (r *replay) modules(words []string) (names []string, err error) {
	entries, err := os.ReadDir(r.folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), keptSuffix); ok && matches(name, words) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no kept module that matches %q", r.folder, words)
	}
	return names, nil
}

// matches reports whether name contains one of the words, in any case, or there are none.
func matches(name string, words []string) bool {
	return len(words) == 0 || slices.ContainsFunc(words, func(word string) bool {
		return strings.Contains(strings.ToLower(name), strings.ToLower(word))
	})
}

// run analyses the modules on all cores, and reports each, in order, as soon as it can.
func (r *replay) run(names []string, w io.Writer) error {
	pending := make(chan func() *outcome, len(names))
	go func() {
		defer close(pending)
		var workers errgroup.Group
		workers.SetLimit(runtime.GOMAXPROCS(0))
		for _, name := range names {
			pending <- r.start(name, &workers)
		}
	}()
	for wait := range pending {
		if err := r.report(wait(), w); err != nil {
			return err
		}
	}
	return nil
}

func (r *replay) report(o *outcome, w io.Writer) error {
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	if r.json {
		fmt.Fprintf(w, "%s\n", data)
	} else if err := r.print(o, w); err != nil {
		return err
	}
	if r.save == "" {
		return nil
	}
	return writeFile(filepath.Join(r.runFolder(r.save), o.Name+".json"), data)
}

// runFolder returns where a run is saved. It has a file for each module, so that it can be made in parts.
func (r *replay) runFolder(run string) string { return filepath.Join(r.folder, "runs", run) }

// saved returns the outcome of a module in the run to compare against.
func (r *replay) saved(name string) (*outcome, error) {
	path := filepath.Join(r.runFolder(r.against), name+".json")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	o := new(outcome)
	if err := json.Unmarshal(data, o); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return o, nil
}
