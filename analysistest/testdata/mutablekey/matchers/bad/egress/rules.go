package egress

import (
	"fmt"
	"regexp"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"

	"example.com/corpus/mutablekey/matchers/bad/match"
)

type Rule []match.Condition

type Ruleset struct{ allow []Rule }

func Default() *Ruleset {
	return &Ruleset{allow: []Rule{
		{match.Domain("docs.example.com")},
		{match.Program{Pattern: regexp.MustCompile(`^python3? -m pip `)}, match.Domain("pkgs.example.com")},
	}}
}

func (rs *Ruleset) Check(peer *syscall.Ucred, host string) error {
	flow := match.Flow{Owner: peer.Uid, Host: host}
	if p, err := process.NewProcess(peer.Pid); err == nil {
		flow.Command, _ = p.Cmdline()
	}
rules:
	for _, rule := range rs.allow {
		for _, c := range rule {
			if !c.Holds(flow) {
				continue rules
			}
		}
		return nil
	}
	return fmt.Errorf("%q may not reach %s", flow.Command, host)
}
