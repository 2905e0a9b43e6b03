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
)

// flags returns the flags of some commands.
func (o *options) flags(commands ...string) *flag.FlagSet {
	set := flag.NewFlagSet("policylint", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	of := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(commands, name) })
	}
	if of("lint", "inventory", "why") {
		set.StringVar(&o.tags, "tags", "", "")
		set.StringVar(&o.config, "config", "", "")
		set.Func("platforms", "", o.addPlatforms)
		set.StringVar(&o.inventory, "inventory", "", "")
		set.BoolVar(&o.strict, "strict", false, "")
		set.BoolVar(&o.tests, "tests", false, "")
		set.BoolVar(&o.generated, "generated", false, "")
		o.levels.AddFlags(set)
	}
	if of("lint", "inventory") {
		set.StringVar(&o.format, "format", "text", "")
	}
	if of("lint", "why") {
		set.StringVar(&o.baseline, "baseline", "", "")
	}
	if of("lint") {
		set.StringVar(&o.writeBaseline, "write-baseline", "", "")
		set.StringVar(&o.newFromRev, "new-from-rev", "", "")
		set.BoolVar(&o.showIgnored, "show-ignored", false, "")
		set.BoolVar(&o.fix, "fix", false, "")
		set.BoolVar(&o.diff, "diff", false, "")
	}
	if of("inventory") {
		set.StringVar(&o.write, "write", "", "")
		set.BoolVar(&o.candidates, "candidates", false, "")
	}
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
	line, err := divide(args)
	if err != nil {
		return nil, usageError{err}
	}
	if line.asksForHelp {
		return &options{command: "help"}, nil
	}
	o := &options{command: "lint", format: "text", args: line.operands}
	if len(o.args) > 0 && slices.Contains(subcommands, o.args[0]) {
		o.command, o.args = o.args[0], o.args[1:]
	}
	set := o.flags(o.command)
	for _, name := range line.names {
		if set.Lookup(name) == nil {
			return nil, usageError{fmt.Errorf("-%s does not apply to the %s command", name, o.command)}
		}
	}
	if err := set.Parse(line.flags); err != nil {
		return nil, usageError{err}
	}
	if err := errors.Join(o.checkFlags(set), o.checkArgs()); err != nil {
		return nil, usageError{err}
	}
	return o, nil
}

// A commandLine is the arguments, with the flags set apart. Package flag stops at the first operand.
type commandLine struct {
	flags, names, operands []string
	asksForHelp            bool
}

func divide(args []string) (line commandLine, err error) {
	known := new(options).flags("lint", "inventory")
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			continue
		}
		if len(args[i]) < 2 || args[i][0] != '-' {
			line.operands = append(line.operands, args[i])
			continue
		}
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if name == "h" || name == "help" {
			return commandLine{asksForHelp: true}, nil
		}
		f := known.Lookup(name)
		if f == nil {
			var names []string
			known.VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
			return line, suggest.Unknown("flag", "-"+name, names)
		}
		line.flags, line.names = append(line.flags, args[i]), append(line.names, name)
		if _, isSwitch := f.Value.(interface{ IsBoolFlag() bool }); !isSwitch && !hasValue && i+1 < len(args) {
			i++
			line.flags = append(line.flags, args[i])
		}
	}
	return line, nil
}

func (o *options) checkFlags(set *flag.FlagSet) (err error) {
	set.Visit(func(f *flag.Flag) {
		switch {
		case o.write != "" && slices.Contains([]string{"candidates", "format", "inventory", "tests"}, f.Name):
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
	case o.candidates && o.format != "text" && o.format != "json":
		return errors.New("-candidates applies only to the formats text and json")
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
