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

func (f *Filter) packet(a nfqueue.Attribute) int {
	open := f.open
	dst := netip.AddrFrom4([4]byte((*a.Payload)[16:20]))
	verdict := 0
	if open || f.known[dst] {
		verdict = 1
	}
	f.queue.SetVerdict(*a.PacketID, verdict)
	return 0
}
