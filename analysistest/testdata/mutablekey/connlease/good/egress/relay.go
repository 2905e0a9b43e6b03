package egress

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strings"

	"example.com/corpus/mutablekey/connlease/good/lease"
)

// Relay tunnels one client of the listener that was set up for hosts.
func Relay(book *lease.Book, c *net.UnixConn, hosts []string) {
	defer book.Open(c, hosts)()
	defer c.Close()
	in := bufio.NewReader(c)
	line, err := in.ReadString('\n')
	if err != nil {
		return
	}
	host := strings.TrimSpace(line)
	if !book.Covers(c, host) {
		fmt.Fprintln(c, "DENIED")
		return
	}
	up, err := net.Dial("tcp", net.JoinHostPort(host, "443"))
	if err != nil {
		fmt.Fprintln(c, "UNREACHABLE")
		return
	}
	defer up.Close()
	go io.Copy(up, in)
	io.Copy(c, up)
}
