// Package shim serves the preload library that is injected into wrapped commands.
package shim

import (
	"encoding/gob"
	"fmt"
	"io"
	"net"
	"slices"
)

type hello struct {
	Argv []string
	Addr string
}

type Sandbox struct {
	// Endpoints lists what each wrapped command may dial.
	Endpoints map[string][]string
}

// Serve handles the private socket created for command.
func (s *Sandbox) Serve(ln net.Listener, command string) error {
	for {
		c, err := ln.Accept()
		if err != nil {
			return fmt.Errorf("%s: %w", command, err)
		}
		go func() {
			defer c.Close()
			var h hello
			if err := gob.NewDecoder(c).Decode(&h); err != nil || len(h.Argv) == 0 {
				return
			}
			endpoints := s.Endpoints[command]
			if !slices.Contains(endpoints, h.Addr) {
				fmt.Fprintf(c, "%s: connection to %s denied\n", h.Argv[0], h.Addr)
				return
			}
			up, err := net.Dial("tcp", h.Addr)
			if err != nil {
				return
			}
			defer up.Close()
			go io.Copy(up, c)
			io.Copy(c, up)
		}()
	}
}
