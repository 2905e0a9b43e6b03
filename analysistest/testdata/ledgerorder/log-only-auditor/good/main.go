package main

import (
	"log"
	"net/http"
	"os"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"

	"example.com/corpus/ledgerorder/log-only-auditor/good/audit"
	"example.com/corpus/ledgerorder/log-only-auditor/good/broker"
)

func main() {
	objs, err := ebpf.LoadCollection("/usr/lib/portd/egress_filter.o")
	if err != nil {
		log.Fatal(err)
	}
	hook, err := link.AttachCgroup(link.CgroupOptions{
		Path:    "/sys/fs/cgroup/sandboxes",
		Attach:  ebpf.AttachCGroupInet4Connect,
		Program: objs.Programs["filter_connect"],
	})
	if err != nil {
		log.Fatal(err)
	}
	defer hook.Close()
	out, err := os.OpenFile("/var/lib/portd/grants", os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	h := broker.Handler{Recorder: audit.Trail{Out: out}, AllowedPorts: objs.Maps["allowed_ports"]}
	log.Print(http.ListenAndServe("localhost:9090", h))
}
