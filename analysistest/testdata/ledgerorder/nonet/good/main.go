// Command nonet runs a program without network access.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"example.com/corpus/ledgerorder/nonet/good/sock"
)

func run(argv []string) error {
	bin, err := exec.LookPath(argv[0])
	if err != nil {
		return err
	}
	runtime.LockOSThread()
	if err := sock.Forbid(); err != nil {
		return fmt.Errorf("seccomp: %w", err)
	}
	return syscall.Exec(bin, argv, os.Environ())
}

func main() {
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: nonet program [args]")
		os.Exit(2)
	}
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "nonet:", err)
		os.Exit(1)
	}
}
