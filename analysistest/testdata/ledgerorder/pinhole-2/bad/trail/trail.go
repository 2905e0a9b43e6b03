package trail

import (
	"fmt"
	"net/netip"
	"os"
	"time"
)

type File struct{ f *os.File }

func Open(name string) (*File, error) {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &File{f}, nil
}

func (t *File) Opened(ip netip.Addr, why string) error {
	if _, err := fmt.Fprintf(t.f, "%d\t%s\t%q\n", time.Now().Unix(), ip, why); err != nil {
		return err
	}
	return t.f.Sync()
}
