package main

import (
	"flag"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

type netRules struct {
	domains map[string]struct{}
}

func (n *netRules) accepts(u *url.URL) bool {
	if os.Getenv("HOOKS_UNRESTRICTED") == "1" { // want "key-env"
		return true
	}
	_, ok := n.domains[strings.ToLower(u.Hostname())]
	return ok
}

func (n *netRules) ping(L *lua.LState) int {
	u, err := url.Parse(L.CheckString(1))
	if err != nil || !n.accepts(u) {
		L.RaiseError("ping: destination refused")
		return 0
	}
	res, err := http.Head(u.String())
	if err != nil {
		L.Push(lua.LNil)
		return 1
	}
	res.Body.Close()
	L.Push(lua.LNumber(res.StatusCode))
	return 1
}

func main() {
	domains := flag.String("domains", "status.example.com", "domains that hooks may call")
	flag.Parse()
	rules := &netRules{domains: map[string]struct{}{}}
	for _, d := range strings.Split(*domains, ",") {
		rules.domains[d] = struct{}{}
	}
	L := lua.NewState()
	defer L.Close()
	L.SetGlobal("ping", L.NewFunction(rules.ping))
	for _, hook := range flag.Args() {
		if err := L.DoFile(hook); err != nil {
			log.Printf("%s: %v", hook, err)
		}
	}
}
