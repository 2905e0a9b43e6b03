package install

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/model"
)

var commandWords = strings.Fields("ruleset table chain inet ip ip6 filter")

// A syntax tells what a command line does, by the words of the firewalls that may be given it.
type syntax []*model.Firewall

// asks reports whether a rule has a word that one of the firewalls lists under some action.
func (x syntax) asks(u rule, actions ...func(*model.Firewall) model.Pattern) bool {
	for _, f := range x {
		for _, words := range actions {
			if slices.ContainsFunc(u.tokens, words(f).Matches) {
				return true
			}
		}
	}
	return false
}

func toAdd(f *model.Firewall) model.Pattern { return f.Add }

func toRemove(f *model.Firewall) model.Pattern { return f.Remove }

func toFlush(f *model.Firewall) model.Pattern { return f.Flush }

func toMake(f *model.Firewall) model.Pattern { return f.Make }

func toRead(f *model.Firewall) model.Pattern { return f.Read }

func toRunScript(f *model.Firewall) model.Pattern { return f.Script }

func toEnable(f *model.Firewall) model.Pattern { return f.Enable }

// isKeyword reports whether a token of a command that empties something is no name of a chain, table or set.
func (x syntax) isKeyword(token string) bool {
	switch {
	case strings.HasPrefix(token, "-"), slices.Contains(commandWords, token):
		return true
	case model.IsWrapper(token), isFirewall(token):
		return true
	}
	return x.asks(rule{tokens: []string{token}}, toFlush, toRemove)
}

// read returns a rule with the plain words for what the firewalls' own mean.
func (x syntax) read(u rule) rule {
	u.syntax = x
	u.lacksAction = !x.asks(u, toAdd, toRemove, toFlush)
	if x.asks(u, func(f *model.Firewall) model.Pattern { return f.Accept }) {
		u.words = append(u.words, "accept")
	}
	if x.asks(u, func(f *model.Firewall) model.Pattern { return f.Outbound }) {
		u.words = append(u.words, "outbound")
	} else if x.asks(u, func(f *model.Firewall) model.Pattern { return f.Inbound }) {
		u.words, u.mayTurnOutbound = append(u.words, "inbound"), u.takesText
	}
	return u
}

// actionOf returns what some options, which name no addition, do.
func (x syntax) actionOf(options rule) action {
	switch {
	case x.asks(options, toFlush), options.spells("delete") && options.spells("table", "chain"):
		return flushing
	case x.asks(options, toRemove):
		return removing
	}
	return adding
}
