// Package tools holds the actions that an agent can take.
package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"syscall"

	"example.com/corpus/aliasing/builtin-and-handle/good/egress"
)

type Tool interface {
	Call(input string) (string, error)
}

// ProbeTool reports the status of a URL.
type ProbeTool struct {
	rules *egress.Rules
}

func NewProbeTool(rules *egress.Rules) Tool { return &ProbeTool{rules: rules} }

func (t *ProbeTool) Call(url string) (string, error) {
	req, err := http.NewRequest(http.MethodHead, url, nil)
	if err != nil {
		return "", err
	}
	if !t.rules.Permit(req.URL.Hostname()) {
		return "", fmt.Errorf("egress to %s denied; allowed: %v", req.URL.Hostname(), t.rules.Hosts)
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	return resp.Status, nil
}

// Plugin is an installed executable, run without a network.
type Plugin struct {
	Path  string
	rules *egress.Rules
}

func (p *Plugin) Configure(rules *egress.Rules) { p.rules = rules }

func (p *Plugin) Call(input string) (string, error) {
	request, err := json.Marshal(map[string]any{"input": input, "egress": p.rules})
	if err != nil {
		return "", err
	}
	cmd := exec.Command(p.Path)
	cmd.Stdin = bytes.NewReader(request)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET}
	out, err := cmd.Output()
	return string(out), err
}
