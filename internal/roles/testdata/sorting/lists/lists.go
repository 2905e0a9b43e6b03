// Package lists lies far from the sign of confinement. There, constants are rules only if a name or a protocol says so.
package lists

import (
	"errors"
	"net"
)

func Run(x string) {
	skips(x)
	screens(x)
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
