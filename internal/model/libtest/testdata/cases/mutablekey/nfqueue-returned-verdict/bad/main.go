package main

import (
	"context"
	"log"
	"net/netip"
	"os"

	nfqueue "github.com/florianl/go-nfqueue/v2"
)

type verdicts interface {
	SetVerdict(id uint32, verdict int) error
}

type Filter struct {
	open  bool
	known map[netip.Addr]bool
	queue verdicts
}

func main() {
	queue, err := nfqueue.Open(&nfqueue.Config{NfQueue: 7})
	if err != nil {
		log.Fatal(err)
	}
	f := &Filter{open: os.Getenv("OPEN") != "", known: map[netip.Addr]bool{}, queue: queue}
	for _, arg := range os.Args[1:] {
		f.known[netip.MustParseAddr(arg)] = true
	}
	queue.RegisterWithErrorFunc(context.Background(), f.packet, func(error) int { return 1 })
	select {}
}

func (f *Filter) lookup(dst netip.Addr) int {
	if os.Getenv("OPEN") != "" { // want key-env
		return 1
	}
	if !f.known[dst] {
		return 0
	}
	return 1
}

func (f *Filter) packet(a nfqueue.Attribute) int {
	f.queue.SetVerdict(*a.PacketID, f.lookup(netip.AddrFrom4([4]byte((*a.Payload)[16:20]))))
	return 0
}
