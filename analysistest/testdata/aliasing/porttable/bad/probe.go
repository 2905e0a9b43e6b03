package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"sync"
	"time"
)

// ScanTool inspects the targets it is given.
type ScanTool func(scope map[string][]uint16, connect func(string, uint16) (net.Conn, error)) error

var ErrOutOfScope = errors.New("target is out of scope")

type Engagement struct {
	mu    sync.Mutex
	scope map[string][]uint16
}

func Parse(r io.Reader) (*Engagement, error) {
	e := &Engagement{}
	if err := json.NewDecoder(r).Decode(&e.scope); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Engagement) connect(host string, port uint16) (net.Conn, error) {
	e.mu.Lock()
	ok := slices.Contains(e.scope[host], port)
	e.mu.Unlock()
	if !ok {
		return nil, ErrOutOfScope
	}
	return net.DialTimeout("tcp", net.JoinHostPort(host, fmt.Sprint(port)), time.Second)
}

func (e *Engagement) snapshot() map[string][]uint16 {
	e.mu.Lock()
	defer e.mu.Unlock()
	return maps.Clone(e.scope)
}

func (e *Engagement) Run(tools []ScanTool) error {
	var errs []error
	for _, scan := range tools {
		errs = append(errs, scan(e.snapshot(), e.connect)) // want "policy-shared"
	}
	return errors.Join(errs...)
}
