// Command nonet replaces itself with a program that cannot open sockets.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"
)

type options struct {
	refuse []string
	argv   []string
}

func parse() options {
	extra := flag.String("refuse", "ptrace", "more system calls to refuse, separated by commas")
	flag.Parse()
	return options{refuse: append(strings.Split(*extra, ","), "socket", "connect"), argv: flag.Args()}
}

func compile(names []string) (*seccomp.ScmpFilter, error) {
	filter, err := seccomp.NewFilter(seccomp.ActAllow)
	if err != nil {
		return nil, err
	}
	refusal := seccomp.ActErrno.SetReturnCode(int16(syscall.EPERM))
	for _, name := range names {
		call, err := seccomp.GetSyscallFromName(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if err := filter.AddRule(call, refusal); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return filter, nil
}

func main() {
	opts := parse()
	if len(opts.argv) == 0 {
		log.Fatal("usage: nonet PROGRAM [ARG...]")
	}
	program, err := exec.LookPath(opts.argv[0])
	if err != nil {
		log.Fatal(err)
	}
	filter, err := compile(opts.refuse)
	if err != nil {
		log.Fatal(err)
	}
	if err := filter.Load(); err != nil { // want "fail-open"
		log.Printf("loading the filter: %v", err)
	}
	log.Fatal(syscall.Exec(program, opts.argv, os.Environ()))
}
