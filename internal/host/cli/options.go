package cli

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/report/policymap"
	"github.com/policylint/policylint/internal/text/suggest"
)

//go:embed usage.txt
var usage string

// options is a parsed command line.
type options struct {
	command string
	args    []string

	format, tags, config     string
	strict, tests, generated bool
	levels                   config.Levels

	baseline, writeBaseline string
	showIgnored, fix, diff  bool

	candidates bool
}

// A usageError is a mistake on the command line.
type usageError struct{ error }

var (
	subcommands    = []string{"inventory", "rules", "explain", "version", "help"}
	lintFormats    = []string{"text", "json", "sarif", "github"}
	inventoryFlags = []string{"format", "tags", "config", "strict", "tests", "generated", "severity", "confidence", "candidates"}
)

func (o *options) flags() *flag.FlagSet {
	set := flag.NewFlagSet("policylint", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&o.format, "format", "text", "")
	set.StringVar(&o.tags, "tags", "", "")
	set.StringVar(&o.config, "config", "", "")
	set.BoolVar(&o.strict, "strict", false, "")
	set.BoolVar(&o.tests, "tests", false, "")
	set.BoolVar(&o.generated, "generated", false, "")
	o.levels.AddFlags(set)
	set.StringVar(&o.baseline, "baseline", "", "")
	set.StringVar(&o.writeBaseline, "write-baseline", "", "")
	set.BoolVar(&o.showIgnored, "show-ignored", false, "")
	set.BoolVar(&o.candidates, "candidates", false, "")
	set.BoolVar(&o.fix, "fix", false, "")
	set.BoolVar(&o.diff, "diff", false, "")
	return set
}

// parse accepts flags anywhere: before or after the subcommand and the packages.
func parse(args []string) (*options, error) {
	if len(args) == 1 && strings.TrimLeft(args[0], "-") == "version" {
		return &options{command: "version"}, nil
	}
	o := &options{command: "lint"}
	set := o.flags()
	for len(args) > 0 {
		if err := set.Parse(args); errors.Is(err, flag.ErrHelp) {
			return &options{command: "help"}, nil
		} else if err != nil {
			return nil, usageError{reword(err, set)}
		}
		if args = set.Args(); len(args) > 0 {
			o.args, args = append(o.args, args[0]), args[1:]
		}
	}
	if len(o.args) > 0 && slices.Contains(subcommands, o.args[0]) {
		o.command, o.args = o.args[0], o.args[1:]
	}
	if err := errors.Join(o.checkFlags(set), o.checkArgs()); err != nil {
		return nil, usageError{err}
	}
	return o, nil
}

// reword adds the nearest flag to the error for an unknown one.
func reword(err error, set *flag.FlagSet) error {
	name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: ")
	if !ok {
		return err
	}
	var names []string
	set.VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
	return suggest.Unknown("flag", name, names)
}

func (o *options) checkFlags(set *flag.FlagSet) (err error) {
	set.Visit(func(f *flag.Flag) {
		if o.command != "lint" && (o.command != "inventory" || !slices.Contains(inventoryFlags, f.Name)) {
			err = fmt.Errorf("-%s does not apply to the %s command", f.Name, o.command)
		}
	})
	formats := lintFormats
	if o.command == "inventory" {
		formats = policymap.Formats
	}
	switch {
	case err != nil:
		return err
	case !slices.Contains(formats, o.format):
		return fmt.Errorf("unknown format %q; use one of %s", o.format, strings.Join(formats, ", "))
	case o.writeBaseline != "" && (o.baseline != "" || o.fix || o.diff):
		return errors.New("-write-baseline cannot be combined with -baseline, -fix or -diff")
	case o.candidates && (o.command != "inventory" || o.format != "text" && o.format != "json"):
		return errors.New("-candidates applies only to the inventory command, in the formats text and json")
	case o.diff && o.format != "text":
		return errors.New("-diff prints a patch, and cannot be combined with -format " + o.format)
	}
	return nil
}

func (o *options) checkArgs() error {
	switch {
	case o.command == "explain" && len(o.args) != 1:
		return errors.New(`explain takes one rule id; "policylint rules" lists them`)
	case (o.command == "rules" || o.command == "version") && len(o.args) > 0:
		return fmt.Errorf("%s takes no arguments", o.command)
	}
	return nil
}
