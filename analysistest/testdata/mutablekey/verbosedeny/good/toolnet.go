package toolnet

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path"
	"strconv"
)

type Tool interface {
	Call(ctx context.Context, get func(string) (*http.Response, error)) error
}

type EgressPolicy struct {
	Hosts []string
}

var ErrDenied = errors.New("destination denied")

func tracing() bool {
	on, _ := strconv.ParseBool(os.Getenv("TOOLNET_TRACE"))
	return on
}

func (p *EgressPolicy) Check(host string) error {
	for i, pattern := range p.Hosts {
		if ok, _ := path.Match(pattern, host); ok {
			if tracing() {
				log.Printf("%s matches rule %d", host, i)
			}
			return nil
		}
	}
	if os.Getenv("TOOLNET_ERRORS") == "long" {
		return fmt.Errorf("%w: none of %d rules matches %s", ErrDenied, len(p.Hosts), host)
	}
	return ErrDenied
}

func Invoke(ctx context.Context, p *EgressPolicy, t Tool) error {
	tr := &http.Transport{DialContext: func(ctx context.Context, network, addr string) (net.Conn, error) {
		host, _, err := net.SplitHostPort(addr)
		if err != nil {
			return nil, err
		}
		if err := p.Check(host); err != nil {
			return nil, err
		}
		var d net.Dialer
		return d.DialContext(ctx, network, addr)
	}}
	defer tr.CloseIdleConnections()
	return t.Call(ctx, (&http.Client{Transport: tr}).Get)
}
