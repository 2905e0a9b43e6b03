package main

import (
	"flag"
	"log"
	"strings"
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"
)

type monitor struct {
	channel uint64
	calls   map[string]bool
}

type outcome int

const (
	refuse outcome = iota
	proceed
)

func (m *monitor) judge(d seccomp.ScmpNotifData) outcome {
	name, err := d.Syscall.GetName()
	if err != nil {
		return refuse
	}
	switch name {
	case "sendto", "sendmsg", "connect":
		if d.Args[0] == m.channel { // want "key-fd"
			return proceed
		}
	}
	if m.calls[name] {
		return proceed
	}
	return refuse
}

func main() {
	channel := flag.Uint64("channel", 3, "where the worker finds its status socket")
	calls := flag.String("calls", "getsockname,shutdown", "network calls to let through")
	flag.Parse()
	m := monitor{channel: *channel, calls: map[string]bool{}}
	for _, c := range strings.Split(*calls, ",") {
		m.calls[c] = true
	}
	const listener = seccomp.ScmpFd(3)
	for {
		n, err := seccomp.NotifReceive(listener)
		if err != nil {
			log.Fatal(err)
		}
		r := seccomp.ScmpNotifResp{ID: n.ID}
		switch m.judge(n.Data) {
		case proceed:
			r.Flags = seccomp.NotifRespFlagContinue
		default:
			r.Error = int32(syscall.EPERM)
		}
		seccomp.NotifRespond(listener, &r)
	}
}
