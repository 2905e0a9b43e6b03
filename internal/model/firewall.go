package model

import (
	_ "embed"
	"path"
	"regexp"
	"sync"

	"github.com/policylint/policylint/internal/text/yamlfile"
)

// A Firewall is a program that changes the kernel's packet filter.
type Firewall struct {
	Programs Pattern `yaml:"programs"`

	// The arguments that say what it does.
	Add    Pattern `yaml:"add"`
	Remove Pattern `yaml:"remove"`
	Flush  Pattern `yaml:"flush"`   // takes all the rules of a chain, a set or the whole filter away
	Make   Pattern `yaml:"make"`    // makes an empty chain or set
	Read   Pattern `yaml:"read"`    // changes no rule
	Script Pattern `yaml:"script"`  // takes its commands from a file or its input
	Enable Pattern `yaml:"enable"`  // puts the rules that it has in force, and changes none
	DryRun Pattern `yaml:"dry-run"` // only checks the change, whatever else it is asked

	// The words of a rule that say which way its traffic goes. Outbound prevails.
	Outbound Pattern `yaml:"outbound"`
	Inbound  Pattern `yaml:"inbound"`
	// The words for letting traffic through, where they are not plain English such as "accept".
	Accept Pattern `yaml:"accept"`
}

// A Pattern is a regular expression for a whole word. The zero Pattern matches nothing.
type Pattern struct{ whole *regexp.Regexp }

// UnmarshalText compiles a pattern.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	p.whole, err = regexp.Compile("^(?:" + string(text) + ")$")
	return err
}

// Matches reports whether the pattern matches all of a word.
func (p Pattern) Matches(word string) bool { return p.whole != nil && p.whole.MatchString(word) }

//go:embed firewalls.yml
var firewallFile []byte

var firewalls = sync.OnceValue(func() (all []*Firewall) {
	if err := yamlfile.Decode("firewalls.yml", firewallFile, &all); err != nil {
		panic(err)
	}
	return all
})

// FirewallOf returns the firewall with the name or path, or nil.
func FirewallOf(program string) *Firewall {
	for _, f := range firewalls() {
		if f.Programs.Matches(path.Base(program)) {
			return f
		}
	}
	return nil
}
