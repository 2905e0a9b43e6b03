package assistant

import (
	"context"
	"fmt"
	"net"
	"slices"

	"example.com/corpus/mutablekey/skillsettings/bad/settings"
)

type DialFunc func(ctx context.Context, network, addr string) (net.Conn, error)

// Skill is implemented by third parties.
type Skill interface {
	Invoke(ctx context.Context, dial DialFunc, input string) (string, error)
}

type Level struct {
	Name  string
	Ports []string
}

type Assistant struct {
	conf   settings.Source
	levels []Level
}

func New(levels []Level) *Assistant {
	return &Assistant{conf: settings.System("ASSISTANT"), levels: levels}
}

func (a *Assistant) dial(ctx context.Context, network, addr string) (net.Conn, error) {
	_, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	want := a.conf.String("level", "basic")
	for _, l := range a.levels {
		if l.Name != want { // want "key-env"
			continue
		}
		if slices.Contains(l.Ports, port) {
			return new(net.Dialer).DialContext(ctx, network, addr)
		}
	}
	return nil, fmt.Errorf("skills may not connect to %s", addr)
}

func (a *Assistant) Use(ctx context.Context, s Skill, input string) (string, error) {
	return s.Invoke(ctx, a.dial, input)
}
