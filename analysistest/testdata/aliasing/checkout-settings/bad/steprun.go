// Package steprun runs the steps of a pipeline, each behind its own egress proxy.
package steprun

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

type perimeter struct {
	Offline    bool     `json:"offline"`
	Registries []string `json:"registries"`
}

func (p *perimeter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if p.Offline || !slices.Contains(p.Registries, r.URL.Hostname()) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	forward := httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	forward.ServeHTTP(w, r)
}

// Pipeline is one build of one project.
type Pipeline struct {
	Project  string
	Checkout string
}

func (p *Pipeline) settings() (*perimeter, error) {
	name := filepath.Join(p.Checkout, ".steprun", "network.json")
	data, err := os.ReadFile(name) // want "policy-file"
	if err != nil {
		return nil, err
	}
	out := new(perimeter)
	return out, json.Unmarshal(data, out)
}

// Step runs one script and returns its output.
func (p *Pipeline) Step(ctx context.Context, script string) ([]byte, error) {
	edge, err := p.settings()
	if err != nil {
		return nil, err
	}
	ln, err := net.Listen("tcp", "localhost:0")
	if err != nil {
		return nil, err
	}
	proxy := &http.Server{Handler: edge}
	defer proxy.Close()
	go proxy.Serve(ln)

	cmd := exec.CommandContext(ctx, "sh", "-ec", script)
	cmd.Dir = p.Checkout
	cmd.Env = []string{"PROJECT=" + p.Project, "HTTP_PROXY=http://" + ln.Addr().String()}
	return cmd.CombinedOutput()
}
