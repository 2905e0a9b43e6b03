// Package sandbox calls the script's main function through a Go func.
package sandbox

import (
	"fmt"
	"net"
	"slices"

	"github.com/dop251/goja"
)

type Sandbox struct {
	allowed []string
}

func (s *Sandbox) Dial(host string) (net.Conn, error) {
	if !slices.Contains(s.allowed, host) {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (s *Sandbox) Run(script string) error {
	vm := goja.New()
	value, err := vm.RunString(script)
	if err != nil {
		return err
	}
	var main func(hosts []string) error
	if err := vm.ExportTo(value, &main); err != nil {
		return err
	}
	return main(s.allowed) // want "policy-shared"
}
