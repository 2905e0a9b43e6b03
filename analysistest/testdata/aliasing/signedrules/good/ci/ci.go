package ci

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"example.com/corpus/aliasing/signedrules/good/trust"
)

type Job struct {
	workspace string
	egress    struct{ Registries []string }
}

func Prepare(key ed25519.PublicKey, workspace string) (*Job, error) {
	body, err := trust.ReadSigned(key, filepath.Join(workspace, "egress.json"))
	if err != nil {
		return nil, err
	}
	j := &Job{workspace: workspace}
	return j, json.Unmarshal(body, &j.egress)
}

func (j *Job) RoundTrip(r *http.Request) (*http.Response, error) {
	if !slices.Contains(j.egress.Registries, r.URL.Host) {
		return nil, fmt.Errorf("registry %s denied", r.URL.Host)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (j *Job) Run(script string) error {
	sh := exec.Command("/bin/sh", "-c", script)
	sh.Dir = j.workspace
	sh.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	return sh.Run()
}
