package main

import (
	"encoding/json"
	"log"
	"os"

	"example.com/corpus/mutablekey/fd-control-exempt/bad/notify"
	"example.com/corpus/mutablekey/fd-control-exempt/bad/ruleset"
)

// The launcher passes the listener, the tool's pidfd and a copy of the tool's control socket.
const listener, target, control = 3, 4, 5

func main() {
	rules := &ruleset.Set{
		Exempt: control,
	}
	if err := json.NewDecoder(os.Stdin).Decode(&rules.Blocked); err != nil {
		log.Fatal(err)
	}
	log.Fatal(notify.Serve(listener, target, func(c notify.Call) bool {
		return rules.Permit(c.Nr, uint64(c.FD))
	}))
}
