package lab

import (
	"encoding/json"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"syscall"
)

type NetPolicy struct {
	Subnets []netip.Prefix `json:"subnets"`
}

type Jail struct{ policy NetPolicy }

func Load() (*Jail, error) {
	f, err := os.Open("/etc/lab/net.json")
	if err != nil {
		return nil, err
	}
	defer f.Close()
	j := new(Jail)
	return j, json.NewDecoder(f).Decode(&j.policy)
}

func (j *Jail) Permit(dst netip.Addr) bool {
	for _, s := range j.policy.Subnets {
		if s.Contains(dst) {
			return true
		}
	}
	return false
}

func (j *Jail) Spawn(program string) error {
	handout, err := os.CreateTemp("", "policy-*.json")
	if err != nil {
		return err
	}
	defer os.Remove(handout.Name())
	defer handout.Close()
	if err := json.NewEncoder(handout).Encode(j.policy); err != nil {
		return err
	}
	if _, err := handout.Seek(0, io.SeekStart); err != nil {
		return err
	}
	cmd := exec.Command(program)
	cmd.ExtraFiles = append(cmd.ExtraFiles, handout)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS}
	return cmd.Run()
}
