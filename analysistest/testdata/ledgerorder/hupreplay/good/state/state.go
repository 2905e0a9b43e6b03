package state

import (
	"encoding/json"
	"os"
)

const file = "/var/lib/agentjail/approved.jsonl"

type Approval struct{ Agent, Host string }

func Add(a Approval) error {
	f, err := os.OpenFile(file, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := json.NewEncoder(f).Encode(a); err != nil {
		return err
	}
	return f.Sync()
}

func All() (map[Approval]bool, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	all := map[Approval]bool{}
	for dec := json.NewDecoder(f); dec.More(); {
		var a Approval
		if err := dec.Decode(&a); err != nil {
			return nil, err
		}
		all[a] = true
	}
	return all, nil
}
