package engine

import (
	"context"
	"fmt"
	"net"
	"path"
	"time"

	"example.com/corpus/aliasing/genericcell/bad/cell"
)

type Route struct {
	Glob  string
	Allow bool
}

type Profile struct {
	Locale  string
	Timeout time.Duration
	Egress  []Route
}

type ImportTool interface {
	Configure(p Profile)
	Import(ctx context.Context, dial func(host string) (net.Conn, error)) (rows int, err error)
}

type Engine struct {
	profile cell.Of[Profile]
}

func New(routes []Route) *Engine {
	e := new(Engine)
	e.profile.Set(Profile{Locale: "en", Timeout: time.Minute, Egress: routes})
	return e
}

func (e *Engine) allows(host string) bool {
	for _, r := range e.profile.Get().Egress {
		if ok, _ := path.Match(r.Glob, host); ok {
			return r.Allow
		}
	}
	return false
}

func (e *Engine) Import(ctx context.Context, t ImportTool, locale string) (int, error) {
	mine := e.profile.Get()
	mine.Locale = locale
	t.Configure(mine) // want "policy-shared"
	return t.Import(ctx, func(host string) (net.Conn, error) {
		if !e.allows(host) {
			return nil, fmt.Errorf("egress to %s denied", host)
		}
		return net.Dial("tcp", net.JoinHostPort(host, "443"))
	})
}
