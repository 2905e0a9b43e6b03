// A cgroup program looks each destination up in a map of verdicts.
package main

import (
	"log"
	"net"
	"os"
	"os/exec"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type action uint8

const (
	actionAllow action = iota + 1
	actionDeny
)

type objects struct {
	OnConnect *ebpf.Program `ebpf:"on_connect"`
	Peers     *ebpf.Map     `ebpf:"peers"`
}

type table struct{ objs objects }

func (t *table) set(ip net.IP, a action) error {
	key := [4]byte(ip.To4())
	var old action
	if t.objs.Peers.Lookup(key, &old) == nil && old == a {
		return nil
	}
	return t.objs.Peers.Put(key, a)
}

func main() {
	t := &table{}
	spec, err := ebpf.LoadCollectionSpec("/usr/lib/keeper/egress.o")
	if err != nil {
		log.Fatal(err)
	}
	if err := spec.LoadAndAssign(&t.objs, nil); err != nil {
		log.Fatal(err)
	}
	if _, err := link.AttachCgroup(link.CgroupOptions{Path: "/sys/fs/cgroup/jobs", Attach: ebpf.AttachCGroupInet4Connect, Program: t.objs.OnConnect}); err != nil {
		log.Fatal(err)
	}
	if err := t.set(net.ParseIP(os.Args[1]), actionAllow); err != nil {
		log.Print(err)
	}
	if err := t.set(net.ParseIP(os.Args[2]), actionDeny); err != nil {
		log.Fatal(err)
	}
	log.Print(exec.Command(os.Args[3]).Run())
}
