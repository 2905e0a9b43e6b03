// Package scripts runs user JavaScript with one function for downloads.
package scripts

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"

	"github.com/dop251/goja"
)

// Engine runs scripts that may not download from the hidden networks.
type Engine struct {
	hidden []*net.IPNet
}

// New returns an engine that hides the given networks.
func New(blocks ...string) (*Engine, error) {
	e := new(Engine)
	for _, text := range blocks {
		_, n, err := net.ParseCIDR(text)
		if err != nil {
			return nil, err
		}
		e.hidden = append(e.hidden, n)
	}
	return e, nil
}

func (e *Engine) visible(ip net.IP) bool {
	return !slices.ContainsFunc(e.hidden, func(n *net.IPNet) bool { return n.Contains(ip) })
}

func (e *Engine) download(address string) (string, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" {
		return "", errors.New("expected an https address")
	}
	found, err := net.ResolveIPAddr("ip", u.Hostname())
	if err != nil {
		return "", err
	}
	if !e.visible(found.IP) {
		return "", errors.New("that host is hidden from scripts")
	}
	resp, err := http.Get(address) // want "key-host"
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, 1<<20))
	return string(body), err
}

// Run evaluates a script.
func (e *Engine) Run(source string) error {
	vm := goja.New()
	if err := vm.Set("download", e.download); err != nil {
		return err
	}
	_, err := vm.RunString(source)
	return err
}
