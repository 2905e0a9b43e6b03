// Command bench runs a script, and shows it the settings that are in force.
package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"slices"

	js "github.com/grafana/sobek"
)

type Settings struct {
	Workers     int
	DeniedPorts []string
}

type dialer struct{ deniedPorts []string }

func (d *dialer) dial(host, port string) error {
	if slices.Contains(d.deniedPorts, port) {
		return fmt.Errorf("port %s is denied", port)
	}
	conn, err := net.Dial("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return err
	}
	return conn.Close()
}

func main() {
	settings := Settings{Workers: 4, DeniedPorts: os.Args[2:]}
	sandbox := &dialer{deniedPorts: settings.DeniedPorts}
	vm := js.New()
	vm.Set("probe", sandbox.dial)
	shown := vm.NewObject()
	shown.Set("deniedPorts", settings.DeniedPorts) // want policy-shared
	vm.Set("settings", shown)
	if _, err := vm.RunString(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
