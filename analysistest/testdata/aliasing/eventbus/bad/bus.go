package bus

import (
	"errors"
	"net"
	"net/netip"
)

type Event struct {
	Topic   string
	Payload any
}

// Extension consumes editor events until the channel closes.
type Extension interface {
	Listen(events <-chan Event)
}

type firewall struct {
	blocked []netip.Prefix
}

func (f *firewall) denies(ip netip.Addr) bool {
	for _, p := range f.blocked {
		if p.Contains(ip) {
			return true
		}
	}
	return false
}

type Hub struct {
	fw    firewall
	feeds []chan Event
}

func NewHub(cidrs []string) *Hub {
	h := new(Hub)
	for _, c := range cidrs {
		h.fw.blocked = append(h.fw.blocked, netip.MustParsePrefix(c))
	}
	return h
}

func (h *Hub) Attach(x Extension) {
	feed := make(chan Event, 16)
	h.feeds = append(h.feeds, feed)
	go x.Listen(feed)
}

func (h *Hub) Announce() error {
	for _, feed := range h.feeds {
		feed <- Event{Topic: "network", Payload: h.fw.blocked} // want "policy-shared"
	}
	return nil
}

func (h *Hub) Connect(to netip.AddrPort) (net.Conn, error) {
	if h.fw.denies(to.Addr()) {
		return nil, errors.New("destination is blocked for extensions")
	}
	return net.Dial("tcp", to.String())
}
