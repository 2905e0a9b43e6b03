package update

import (
	"errors"
	"net"
)

type T struct{ a map[string]bool }

func (t *T) Fetch(x string) (net.Conn, error) { // want rejected
	if !t.a[x] {
		return nil, errors.New("no")
	}
	return net.Dial("tcp", x)
}
