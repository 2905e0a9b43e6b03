// The helper cancels the run, which may also have been called off already.
package main

import (
	"context"
	"log"
	"os"
	"os/exec"
)

func lockDown(pid string) error {
	return exec.Command("nsenter", "-t", pid, "-n", "iptables", "-A", "OUTPUT", "-j", "DROP").Run()
}

func abort(cancel context.CancelFunc) {
	cancel()
}

func main() {
	ctx, cancel := context.WithCancel(context.Background())
	if err := lockDown(os.Args[1]); err != nil {
		if ctx.Err() == nil {
			abort(cancel)
		}
	}
	log.Print(exec.CommandContext(ctx, "bwrap", "agent").Run())
}
