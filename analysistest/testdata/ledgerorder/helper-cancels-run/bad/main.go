// The helper cancels only a context of its own.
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

func abort(_ context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	exec.CommandContext(ctx, "logger", "no firewall").Run()
	cancel()
}

func main() {
	ctx, cancel := context.WithCancel(context.Background())
	if err := lockDown(os.Args[1]); err != nil { // want "fail-open"
		if ctx.Err() == nil {
			abort(cancel)
		}
	}
	log.Print(exec.CommandContext(ctx, "bwrap", "agent").Run())
}
