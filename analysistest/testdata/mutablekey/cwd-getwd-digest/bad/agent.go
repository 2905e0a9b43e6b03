// Package agent runs skills in process and gives them a filtered HTTP client.
package agent

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
)

// Skill is implemented by third parties.
type Skill interface {
	Invoke(ctx context.Context, get func(url string) (*http.Response, error)) error
}

type hostSet map[string]bool

type Agent struct {
	trusted map[string]hostSet
}

func projectID() string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	sum := sha256.Sum256([]byte(filepath.Clean(dir)))
	return hex.EncodeToString(sum[:8])
}

// New takes the hosts that the user has approved for each project.
func New(approved map[string][]string) *Agent {
	a := &Agent{trusted: map[string]hostSet{}}
	for id, hosts := range approved {
		a.trusted[id] = hostSet{}
		for _, host := range hosts {
			a.trusted[id][host] = true
		}
	}
	return a
}

func (a *Agent) approvedHosts() hostSet {
	return a.trusted[projectID()] // want "key-cwd"
}

func (a *Agent) RoundTrip(req *http.Request) (*http.Response, error) {
	if host := req.URL.Hostname(); !a.approvedHosts()[host] {
		return nil, fmt.Errorf("%s is not approved for this project", host)
	}
	return http.DefaultTransport.RoundTrip(req)
}

func (a *Agent) Run(ctx context.Context, skill Skill) error {
	client := &http.Client{Transport: a}
	return skill.Invoke(ctx, client.Get)
}
