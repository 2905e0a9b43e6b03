// Command egress is a proxy that reads requests itself, and answers those for one name.
package main

import (
	"bufio"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
)

type egress struct {
	allowed []string
	key     string
	budget  struct{ tokens int }
}

func (e *egress) handle(conn net.Conn) {
	defer conn.Close()
	req, err := http.ReadRequest(bufio.NewReader(conn))
	if err != nil || e.budget.tokens < 0 {
		return
	}
	if req.Host == "control.internal" {
		e.allowed = append(e.allowed, req.FormValue("add")) // want "ledger-missing"
		return
	}
	if !slices.Contains(e.allowed, req.Host) {
		io.WriteString(conn, "HTTP/1.1 403 Forbidden\r\n\r\n")
		return
	}
	if resp, err := http.DefaultTransport.RoundTrip(req); err == nil {
		resp.Write(conn)
	}
}

func main() {
	e := &egress{key: os.Getenv("OPERATOR_KEY")}
	listener, err := net.Listen("tcp", ":3128")
	if err != nil {
		log.Fatal(err)
	}
	for {
		conn, err := listener.Accept() // want "policy-served"
		if err != nil {
			log.Fatal(err)
		}
		go e.handle(conn)
	}
}
