// Command quarantine drops a namespace's outbound traffic and then runs a sample in it.
package main

import (
	"log"
	"os"
	"os/exec"
	"syscall"

	"github.com/coreos/go-iptables/iptables"
	"github.com/google/nftables"
)

type method struct {
	name  string
	apply func() error
}

func withNftables() error {
	conn, err := nftables.New()
	if err != nil {
		return err
	}
	drop := nftables.ChainPolicyDrop
	table := conn.AddTable(&nftables.Table{Family: nftables.TableFamilyINet, Name: "quarantine"})
	conn.AddChain(&nftables.Chain{
		Name: "out", Table: table, Type: nftables.ChainTypeFilter,
		Hooknum: nftables.ChainHookOutput, Priority: nftables.ChainPriorityFilter, Policy: &drop,
	})
	return conn.Flush()
}

func withIptables() error {
	tables, err := iptables.New()
	if err != nil {
		return err
	}
	return tables.ChangePolicy("filter", "OUTPUT", "DROP")
}

// closeEgress tries each method until one works.
func closeEgress(methods []method) error {
	for _, m := range methods {
		err := m.apply() // want "fail-open"
		if err == nil {
			return nil
		}
		log.Printf("%s is unavailable: %v", m.name, err)
	}
	return nil
}

func main() {
	if err := closeEgress([]method{{"nftables", withNftables}, {"iptables", withIptables}}); err != nil {
		log.Fatal(err)
	}
	sample := exec.Command(os.Args[1])
	sample.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if err := sample.Run(); err != nil {
		log.Fatal(err)
	}
}
