package sandboxfw

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

type pair struct {
	app, host string
}

// Firewall applies the deny list and asks the user about everything else.
type Firewall struct {
	Denied map[string]bool
	Ask    func(question string) bool

	mu      sync.Mutex
	answers map[pair]bool
}

func (f *Firewall) Check(p *process.Process, host string) (bool, error) {
	if f.Denied[host] {
		return false, nil
	}
	app, err := p.Name()
	if err != nil {
		return false, err
	}
	k := pair{app: strings.ToLower(app), host: host}
	f.mu.Lock()
	defer f.mu.Unlock()
	if yes, asked := f.answers[k]; asked { // want "key-name"
		return yes, nil
	}
	yes := f.Ask(fmt.Sprintf("Let %s connect to %s?", app, host))
	if f.answers == nil {
		f.answers = make(map[pair]bool)
	}
	f.answers[k] = yes // want "ledger-missing"
	return yes, nil
}

func (f *Firewall) Connect(p *process.Process, host string, port int) (net.Conn, error) {
	ok, err := f.Check(p, host)
	if err != nil {
		return nil, err
	}
	if !ok {
		return nil, syscall.ECONNREFUSED
	}
	return net.Dial("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
}
