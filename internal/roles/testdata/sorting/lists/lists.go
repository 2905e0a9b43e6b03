// Package lists lies far from the sign of confinement. There, constants are rules only if a name or a protocol says so.
package lists

import (
	"errors"
	"net"
	"os"
)

func Run(x string) {
	skips(x)
	screens(x)
	screensByName("a" + os.Args[0])
}

func skips(x string) (net.Conn, error) { // want rejected
	if x == "localhost" {
		return nil, errors.New("no rule for that")
	}
	return net.Dial("tcp", x)
}

func isBlocked(x string) bool { return x == "localhost" } // want certain

func screens(x string) (net.Conn, error) {
	if isBlocked(x) {
		return nil, errors.New("no rule for that")
	}
	return net.Dial("tcp", x)
}

var allowed = map[string]bool{}

func Add(x string) { allowed[x] = true }

// Nothing but names says that this is about a destination.
func screensByName(host string) error { // want rejected
	if !allowed[host] {
		return errors.New("denied")
	}
	return nil
}
