package agent

import (
	"context"
	"fmt"
	"net"
	"strconv"

	"example.com/corpus/aliasing/agentturn/bad/netrules"
)

type Invocation struct {
	Prompt  string
	Network *netrules.Set
	Dial    func(host string, port int) (net.Conn, error)
}

// Tool is implemented by third parties.
type Tool interface {
	Invoke(ctx context.Context, in Invocation) (string, error)
}

type Agent struct {
	egress *netrules.Set
	tools  map[string]Tool
}

func New(egress *netrules.Set, tools map[string]Tool) *Agent {
	return &Agent{egress: egress, tools: tools}
}

func (a *Agent) dial(host string, port int) (net.Conn, error) {
	if !a.egress.Permits(host, port) {
		return nil, fmt.Errorf("egress to %s:%d refused", host, port)
	}
	return net.Dial("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
}

func (a *Agent) Turn(ctx context.Context, name, prompt string) (string, error) {
	t, ok := a.tools[name]
	if !ok {
		return "", fmt.Errorf("no tool %q", name)
	}
	in := Invocation{Prompt: prompt, Network: a.egress, Dial: a.dial}
	return t.Invoke(ctx, in) // want "policy-shared"
}
