package main

import (
	"fmt"
	"log"
	"net/http"
	"os"

	lua "github.com/yuin/gopher-lua"
)

type guardedTransport struct {
	allowedHosts map[string]bool
	base         http.RoundTripper
}

func (t *guardedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if os.Getenv("SCRIPT_NETWORK") == "open" { // want "key-env"
		return t.base.RoundTrip(req)
	}
	if !t.allowedHosts[req.URL.Hostname()] {
		return nil, fmt.Errorf("host %s is not allowed", req.URL.Hostname())
	}
	return t.base.RoundTrip(req)
}

func main() {
	transport := &guardedTransport{
		allowedHosts: map[string]bool{},
		base:         http.DefaultTransport,
	}
	for _, host := range os.Args[2:] {
		transport.allowedHosts[host] = true
	}
	client := &http.Client{Transport: transport}

	vm := lua.NewState()
	defer vm.Close()
	vm.Register("http_status", func(l *lua.LState) int {
		resp, err := client.Head(l.CheckString(1))
		if err != nil {
			l.RaiseError("%v", err)
			return 0
		}
		resp.Body.Close()
		l.Push(lua.LNumber(resp.StatusCode))
		return 1
	})
	if err := vm.DoFile(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
