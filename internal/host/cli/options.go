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

	format, tags, config, inventory string
	platforms                       []config.Platform
	strict, tests, generated        bool
	levels                          config.Levels

	baseline, writeBaseline, newFromRev string
	showIgnored, fix, diff              bool

	candidates bool
	write      string
}

// A usageError is a mistake on the command line.
type usageError struct{ error }

var (
	subcommands = []string{"inventory", "why", "rules", "explain", "version", "help"}
	lintFormats = []string{"text", "line", "json", "sarif", "github"}

	analysisFlags = []string{"tags", "platforms", "config", "inventory", "strict", "tests", "generated", "severity", "confidence"}
	flagsOf       = map[string][]string{
		"lint":      append([]string{"format", "baseline", "write-baseline", "new-from-rev", "show-ignored", "fix", "diff"}, analysisFlags...),
		"inventory": append([]string{"format", "candidates", "write"}, analysisFlags...),
		"why":       append([]string{"baseline"}, analysisFlags...),
	}
)

func (o *options) flags() *flag.FlagSet {
	set := flag.NewFlagSet("policylint", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&o.format, "format", "text", "")
	set.StringVar(&o.tags, "tags", "", "")
	set.StringVar(&o.config, "config", "", "")
	set.Func("platforms", "", o.addPlatforms)
	set.StringVar(&o.inventory, "inventory", "", "")
	set.StringVar(&o.write, "write", "", "")
	set.StringVar(&o.newFromRev, "new-from-rev", "", "")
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

func (o *options) addPlatforms(list string) error {
	for word := range strings.SplitSeq(list, ",") {
		var p config.Platform
		if err := p.UnmarshalText([]byte(strings.TrimSpace(word))); err != nil {
			return err
		}
		o.platforms = append(o.platforms, p)
	}
	return nil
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
		switch {
		case f.Name == "candidates": // see below
		case !slices.Contains(flagsOf[o.command], f.Name):
			err = fmt.Errorf("-%s does not apply to the %s command", f.Name, o.command)
		case o.write != "" && slices.Contains([]string{"format", "inventory", "tests"}, f.Name):
			err = fmt.Errorf("-write cannot be combined with -%s", f.Name)
		case f.Value.String() == "" && slices.Contains([]string{"write", "inventory", "new-from-rev"}, f.Name):
			err = fmt.Errorf("-%s needs a value, and is empty", f.Name) // as an unset variable in CI gives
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
	case o.writeBaseline != "" && o.newFromRev != "":
		return errors.New("-write-baseline cannot be combined with -new-from-rev")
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
	case o.command == "why" && len(o.args) == 0:
		return errors.New("why takes a symbol, such as Guard.Allows, or FILE:LINE")
	case (o.command == "rules" || o.command == "version") && len(o.args) > 0:
		return fmt.Errorf("%s takes no arguments", o.command)
	}
	return nil
}
