package sandbox

import (
	"errors"
	"net"
	"strings"
)

func matches(pattern, name string) bool { return strings.HasSuffix(name, pattern) }

func matchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if matches(pattern, name) {
			return true
		}
	}
	return false
}

func isListed(patterns []string, name string) bool {
	return matchesAny(patterns, strings.ToLower(name))
}

type Suffixes struct {
	list []string // want allows
}

// A match means the same, although the loop is in a helper.
func (s *Suffixes) open(address string) (net.Conn, error) { // want decision
	if !isListed(s.list, address) {
		return nil, errors.New("destination denied")
	}
	return net.Dial("tcp", address)
}

func isSame(a, b string) bool { return strings.EqualFold(a, b) }

func isAlike(a, b string) bool { return isSame(strings.TrimSpace(a), strings.TrimSpace(b)) }

type Names struct {
	list []string // want denies
}

// Only here is it plain which operand of the test is the rules.
func (n *Names) open(address string) (net.Conn, error) { // want decision
	for _, name := range n.list {
		if isAlike(name, address) {
			return nil, errors.New("destination denied")
		}
	}
	return net.Dial("tcp", address)
}
