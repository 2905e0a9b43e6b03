package pipeline

import (
	"encoding/json"
	"log/slog"
	"net"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

type message struct {
	Host string            `json:"host"`
	Env  map[string]string `json:"env"`
}

type EgressRules struct {
	Preview, Production []string
}

func (e EgressRules) permits(stage, host string) bool {
	var hosts []string
	switch strings.ToLower(stage) {
	case "prod", "production":
		hosts = e.Production
	default:
		hosts = e.Preview
	}
	return slices.Contains(hosts, host)
}

// Deploy runs a deploy script without a network and resolves names for it.
func Deploy(script, stage string, rules EgressRules) error {
	cmd := exec.Command(script)
	cmd.Env = []string{"STAGE=" + stage}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET}
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	dec, enc := json.NewDecoder(out), json.NewEncoder(in)
	for {
		var m message
		if dec.Decode(&m) != nil {
			return cmd.Wait()
		}
		slog.Debug("lookup", "host", m.Host, "job", m.Env["JOB_NAME"])
		if !rules.permits(stage, m.Host) {
			enc.Encode(map[string]string{"error": "denied"})
			continue
		}
		addrs, _ := net.LookupHost(m.Host)
		enc.Encode(map[string][]string{"addrs": addrs})
	}
}
