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
	Programs []string `yaml:"programs"` // a final * stands for any text
	Verbs    []string `yaml:"verbs"`    // if there are any, it needs one of them to run something
	Manages  []string `yaml:"manages"`  // as its first argument, one of these makes a verb apply to something other than a sandbox

	// Its options. One that takes a single operand may also have it after "=".
	Writable   []string `yaml:"writable"`   // followed by a source and a target
	ReadOnly   []string `yaml:"read-only"`  // likewise
	Volumes    []string `yaml:"volumes"`    // followed by SOURCE:TARGET[:OPTIONS], or by KEY=VALUE,...
	Folders    []string `yaml:"folders"`    // likewise, but SOURCE alone is a writable folder too
	Covers     []string `yaml:"covers"`     // followed by SOURCE[:TARGET], which is read-only
	Masks      []string `yaml:"masks"`      // followed by TARGET[:OPTIONS], through which the host's files cannot be changed
	Devices    []string `yaml:"devices"`    // followed by arguments of the form KEY=VALUE
	Network    []string `yaml:"network"`    // these switch the sandbox's network
	Offline    []string `yaml:"offline"`    // these, with any value that they are given here, leave it no route out
	Privileges []string `yaml:"privileges"` // these lift other limits

	// The options of a container engine, which are followed by an image and its command.
	Switches []string   `yaml:"switches"` // these take no operand, nor do short ones that are run together
	Attended []string   `yaml:"attended"` // these give the container a terminal or a folder to work in
	Daemon   [][]string `yaml:"daemon"`   // one of each list leaves it running with all of the host's privileges

	Sandbox bool `yaml:"sandbox"` // it has no other use, so a program that runs it confines something
	Profile bool `yaml:"profile"` // it takes a Seatbelt profile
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
	name := path.Base(program)
	matches := func(pattern string) bool {
		prefix, isOpen := strings.CutSuffix(pattern, "*")
		return name == pattern || isOpen && strings.HasPrefix(name, prefix)
	}
	for _, l := range Launchers() {
		if slices.ContainsFunc(l.Programs, matches) {
			return l
		}
	}
	return nil
}

// Launchers returns all that are known.
func Launchers() []*Launcher { return launchers() }

// IsSandbox reports whether a program has no other use than to confine another.
func IsSandbox(program string) bool {
	l := LauncherOf(program)
	return l != nil && l.Sandbox
}

// RunsSomething reports whether l runs a program when it is given some arguments.
func (l *Launcher) RunsSomething(arguments []string) bool {
	return len(l.Verbs) == 0 || slices.ContainsFunc(l.Verbs, func(verb string) bool { return slices.Contains(arguments, verb) })
}

// OnlyManages reports whether arguments, in their order, are a command such as "network create".
func (l *Launcher) OnlyManages(arguments []string) bool {
	return len(arguments) > 0 && slices.Contains(l.Manages, arguments[0])
}

// RunsImage reports whether l is a container engine.
func (l *Launcher) RunsImage() bool { return len(l.Switches) > 0 }

// IsSwitch reports whether an option takes no operand.
func (l *Launcher) IsSwitch(option string) bool {
	return !slices.ContainsFunc(separate(option), func(each string) bool { return !slices.Contains(l.Switches, each) })
}

// Attends reports whether options give a container a terminal or a folder to work in.
func (l *Launcher) Attends(options []string) bool { return hasAny(options, l.Attended) }

// IsPrivilegedDaemon reports whether options leave a container running with all of the host's privileges.
func (l *Launcher) IsPrivilegedDaemon(options []string) bool {
	return len(l.Daemon) > 0 && !slices.ContainsFunc(l.Daemon, func(needed []string) bool { return !hasAny(options, needed) })
}

func hasAny(options, wanted []string) bool {
	return slices.ContainsFunc(separate(options...), func(option string) bool { return slices.Contains(wanted, option) })
}

// separate spells short options that are run together, such as -it, one by one.
func separate(options ...string) (each []string) {
	for _, option := range options {
		if strings.HasPrefix(option, "--") {
			each = append(each, option)
			continue
		}
		for _, letter := range strings.TrimPrefix(option, "-") {
			each = append(each, "-"+string(letter))
		}
	}
	return each
}

// IsWrapper reports whether a program, or a shell's built-in, runs the command that its arguments spell.
func IsWrapper(program string) bool { return slices.Contains(wrappers, path.Base(program)) }

var wrappers = strings.Fields("sudo doas pkexec nsenter ip env exec nohup setsid")

// IsUtility reports whether a program is a standard one that runs no other and makes no connection.
func IsUtility(program string) bool { return slices.Contains(utilities, path.Base(program)) }

var utilities = strings.Fields("true false echo cat ls id test pwd uname")

// HasOption reports whether an argument is one of the options that l lists, with or without a value.
func (l *Launcher) HasOption(argument string) bool {
	name, _, _ := strings.Cut(argument, "=")
	return slices.Contains(l.MountOptions(), name) || slices.Contains(l.Network, name) || slices.Contains(l.Privileges, name)
}

// MountOptions returns the options that say where the tool can write.
func (l *Launcher) MountOptions() []string {
	return slices.Concat(l.Writable, l.ReadOnly, l.Volumes, l.Folders, l.Covers, l.Masks, l.Devices)
}
