// Package reexec lets one binary play several parts.
package reexec

import (
	"os"
	"os/exec"
)

var parts = map[string]func() error{}

func Register(name string, run func() error) { parts[name] = run }

// Dispatch runs the registered part, if this process was started as one.
func Dispatch() (bool, error) {
	run, ok := parts[os.Args[0]]
	if !ok {
		return false, nil
	}
	return true, run()
}

func Command(name string, args ...string) *exec.Cmd {
	return &exec.Cmd{Path: "/proc/self/exe", Args: append([]string{name}, args...)}
}
