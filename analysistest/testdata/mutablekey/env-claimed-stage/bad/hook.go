// Package hook answers the pre-connect hook that runs inside each CI sandbox.
package hook

import (
	"encoding/json"
	"io"
	"strings"
)

// ConnectRequest is what the hook in the sandbox sends.
type ConnectRequest struct {
	Host string            `json:"host"`
	Env  map[string]string `json:"env"`
}

type ConnectReply struct {
	Allow  bool   `json:"allow"`
	Reason string `json:"reason,omitempty"`
}

// EgressRules holds the domain suffixes open to each kind of job.
type EgressRules struct {
	Build, Release []string
}

// Job is the scheduler's description of one sandbox.
type Job struct {
	Stage string
	Rules *EgressRules
}

func (e *EgressRules) suffixes(stage string) []string {
	switch strings.ToLower(stage) {
	case "publish", "deploy": // want "key-env"
		return e.Release
	default:
		return e.Build
	}
}

func (j *Job) decide(req *ConnectRequest) ConnectReply {
	for _, suffix := range j.Rules.suffixes(req.Env["CI_STAGE"]) {
		if strings.HasSuffix(req.Host, "."+suffix) {
			return ConnectReply{Allow: true}
		}
	}
	return ConnectReply{Reason: "host is not on the allowlist"}
}

// Serve answers requests on the job's private socket.
func (j *Job) Serve(conn io.ReadWriter) error {
	dec, enc := json.NewDecoder(conn), json.NewEncoder(conn)
	for {
		var req ConnectRequest
		if err := dec.Decode(&req); err != nil {
			return err
		}
		if err := enc.Encode(j.decide(&req)); err != nil {
			return err
		}
	}
}
