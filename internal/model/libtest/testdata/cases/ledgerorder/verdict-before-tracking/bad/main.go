// Command egress lets in only the replies to packets that it has let out.
package main

import (
	"context"
	"encoding/hex"
	"log"
	"sync"

	"github.com/florianl/go-nfqueue/v2"
)

type egress struct {
	mu      sync.Mutex
	flows   map[string]bool
	out, in *nfqueue.Nfqueue
}

func (e *egress) track(flow string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.flows[flow] = true
}

func (e *egress) knows(flow string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.flows[flow]
}

func (e *egress) onRequest(a nfqueue.Attribute) int {
	e.out.SetVerdict(*a.PacketID, nfqueue.NfAccept) // want early-resume
	e.track(hex.EncodeToString((*a.Payload)[20:22]))
	return 0
}

func (e *egress) onReply(a nfqueue.Attribute) int {
	if !e.knows(hex.EncodeToString((*a.Payload)[22:24])) {
		e.in.SetVerdict(*a.PacketID, nfqueue.NfDrop)
		return 0
	}
	e.in.SetVerdict(*a.PacketID, nfqueue.NfAccept)
	return 0
}

func open(number uint16, hook nfqueue.HookFunc) *nfqueue.Nfqueue {
	queue, err := nfqueue.Open(&nfqueue.Config{NfQueue: number})
	if err != nil {
		log.Fatal(err)
	}
	if err := queue.RegisterWithErrorFunc(context.Background(), hook, func(error) int { return 1 }); err != nil {
		log.Fatal(err)
	}
	return queue
}

func main() {
	e := &egress{flows: map[string]bool{}}
	e.out, e.in = open(1, e.onRequest), open(2, e.onReply)
	select {}
}
