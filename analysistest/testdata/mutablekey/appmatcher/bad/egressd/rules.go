package egressd

import (
	"fmt"
	"net"
	"os"
	"path"
	"strings"

	"example.com/corpus/mutablekey/appmatcher/bad/subject"
)

type Rule struct {
	Command string `json:"command"`
	Host    string `json:"host"`
	Allow   bool   `json:"allow"`
}

func (r Rule) covers(s subject.Subject) bool {
	return strings.HasPrefix(s.Line, r.Command) // want "key-name"
}

type Chain []Rule

func (c Chain) Verdict(s subject.Subject, host string) bool {
	for _, r := range c {
		if !r.covers(s) {
			continue
		}
		if ok, _ := path.Match(r.Host, host); ok {
			return r.Allow
		}
	}
	return false
}

func (c Chain) Open(client *os.File, host, port string) (net.Conn, error) {
	s, err := subject.Describe(client.Fd())
	if err != nil {
		return nil, err
	}
	if !c.Verdict(s, host) {
		return nil, fmt.Errorf("%q may not reach %s", s.Line, host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, port))
}
