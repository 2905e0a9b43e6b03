package main

import (
	"encoding/json"
	"log"
	"net"
	"os"
	"os/exec"
	"syscall"

	"example.com/corpus/mutablekey/name-claimed-argv/bad/permits"
	"example.com/corpus/mutablekey/name-claimed-argv/bad/shim"
)

func main() {
	var book permits.Book
	if err := json.NewDecoder(os.Stdin).Decode(&book); err != nil {
		log.Fatal(err)
	}
	l, err := net.Listen("unix", "/run/shellbox/shim.sock")
	if err != nil {
		log.Fatal(err)
	}
	script := os.Args[1]
	cmd := exec.Command("/bin/sh", "-c", script)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	log.Fatal(shim.Serve(l, func(req shim.Request) bool {
		return book.For(req.Line()).Covers(req.Host)
	}))
}
