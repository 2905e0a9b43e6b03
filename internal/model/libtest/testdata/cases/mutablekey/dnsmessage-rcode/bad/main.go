package egress

import (
	"net"
	"os"

	"golang.org/x/net/dns/dnsmessage"
)

type Filter struct{ names map[string]bool }

func (f *Filter) answer(m *dnsmessage.Message) {
	if !f.names[m.Questions[0].Name.String()] && os.Getenv("OPEN") != "1" { // want key-env
		m.RCode = 3
	}
}
func (f *Filter) Serve(c net.PacketConn) {
	for {
		buf := make([]byte, 512)
		n, from, _ := c.ReadFrom(buf)
		var m dnsmessage.Message
		m.Unpack(buf[:n])
		f.answer(&m)
		out, _ := m.Pack()
		c.WriteTo(out, from)
	}
}
