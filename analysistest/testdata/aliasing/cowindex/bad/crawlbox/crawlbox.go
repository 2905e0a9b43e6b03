package crawlbox

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os/exec"
	"syscall"

	"example.com/corpus/aliasing/cowindex/bad/ipindex"
)

type Sandbox struct {
	indexPath string
	allow     *ipindex.Index
}

func New(indexPath string) (*Sandbox, error) {
	idx, err := ipindex.Open(indexPath)
	if err != nil {
		return nil, err
	}
	return &Sandbox{indexPath: indexPath, allow: idx}, nil
}

func (s *Sandbox) DialEgress(dst netip.AddrPort) (net.Conn, error) {
	if !dst.Addr().Is4() || !s.allow.Has(dst.Addr().As4()) {
		return nil, fmt.Errorf("%s: not permitted", dst)
	}
	return net.Dial("tcp", dst.String())
}

func (s *Sandbox) Crawl(ctx context.Context, crawler string) error {
	cmd := exec.CommandContext(ctx, crawler, "--targets", s.indexPath)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	return cmd.Run()
}
