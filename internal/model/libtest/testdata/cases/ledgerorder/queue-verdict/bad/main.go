// Command egress holds a tool's first packet to a new address until an operator has approved it.
package main

import (
	"context"
	"fmt"
	"log"
	"net/netip"
	"os"
	"sync"

	"github.com/florianl/go-nfqueue/v2"
)

type egressGate struct {
	mu      sync.Mutex
	allowed map[netip.Addr]bool
	journal *os.File
	queue   *nfqueue.Nfqueue
}

func (g *egressGate) permits(dst netip.Addr) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.allowed[dst]
}

func (g *egressGate) admit(dst netip.Addr) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if _, err := fmt.Fprintln(g.journal, dst); err != nil {
		return err
	}
	if err := g.journal.Sync(); err != nil {
		return err
	}
	g.allowed[dst] = true
	return nil
}

func ask(dst netip.Addr) bool {
	var answer string
	fmt.Printf("open %s? ", dst)
	fmt.Scan(&answer)
	return answer == "y"
}

func (g *egressGate) onPacket(a nfqueue.Attribute) int {
	id, dst := *a.PacketID, netip.AddrFrom4([4]byte((*a.Payload)[16:20]))
	if g.permits(dst) {
		g.queue.SetVerdict(id, nfqueue.NfAccept)
		return 0
	}
	if !ask(dst) {
		g.queue.SetVerdict(id, nfqueue.NfDrop)
		return 0
	}
	g.queue.SetVerdict(id, nfqueue.NfAccept) // want early-resume
	if err := g.admit(dst); err != nil {
		log.Print(err)
		return 0
	}
	return 0
}

func main() {
	journal, err := os.OpenFile("/var/lib/egress/grants", os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		log.Fatal(err)
	}
	queue, err := nfqueue.Open(&nfqueue.Config{NfQueue: 7, MaxPacketLen: 64, Copymode: nfqueue.NfQnlCopyPacket})
	if err != nil {
		log.Fatal(err)
	}
	g := &egressGate{allowed: map[netip.Addr]bool{}, journal: journal, queue: queue}
	if err := queue.RegisterWithErrorFunc(context.Background(), g.onPacket, func(error) int { return 1 }); err != nil {
		log.Fatal(err)
	}
	select {}
}
