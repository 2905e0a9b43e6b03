package main

import (
	"log"
	"os"
	"slices"

	"example.com/corpus/mutablekey/fd-accept-memo/bad/intake"
	"example.com/corpus/mutablekey/fd-accept-memo/bad/memo"
	"golang.org/x/sys/unix"
)

type query struct {
	client uint64
	host   string
}

type egressFilter struct {
	hosts    map[uint32][]string
	verdicts memo.Cache[query, bool]
}

func (f *egressFilter) allowed(r intake.Request) bool {
	q := query{uint64(r.Conn), r.Host}
	return f.verdicts.Do(q, func() bool {
		return slices.Contains(f.hosts[r.User], r.Host)
	})
}

func main() {
	filter := &egressFilter{hosts: map[uint32][]string{62001: os.Args[1:]}, verdicts: memo.Cache[query, bool]{}}
	requests := make(chan intake.Request)
	go func() { log.Fatal(intake.Accept(3, requests)) }()
	for r := range requests {
		reply := "deny\n"
		if filter.allowed(r) {
			reply = "allow\n"
		}
		unix.Write(r.Conn, []byte(reply))
		unix.Close(r.Conn)
	}
}
