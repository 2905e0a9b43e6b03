package main

import (
	"encoding/json"
	"log"
	"os"

	"example.com/corpus/mutablekey/fd-control-exempt/good/notify"
	"example.com/corpus/mutablekey/fd-control-exempt/good/ruleset"
	"golang.org/x/sys/unix"
)

// The launcher passes the listener, the tool's pidfd and a copy of the tool's control socket.
const listener, target, control = 3, 4, 5

func main() {
	var st unix.Stat_t
	if err := unix.Fstat(control, &st); err != nil {
		log.Fatal(err)
	}
	rules := &ruleset.Set{
		Exempt: st.Ino,
	}
	if err := json.NewDecoder(os.Stdin).Decode(&rules.Blocked); err != nil {
		log.Fatal(err)
	}
	log.Fatal(notify.Serve(listener, target, func(c notify.Call) bool {
		return rules.Permit(c.Nr, c.Inode)
	}))
}
