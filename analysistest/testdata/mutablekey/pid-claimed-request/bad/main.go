package main

import (
	"log"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"example.com/corpus/mutablekey/pid-claimed-request/bad/acl"
	"example.com/corpus/mutablekey/pid-claimed-request/bad/fetchapi"
)

func main() {
	cmd := exec.Command(os.Args[1])
	cmd.Env = []string{"FETCH_API=http://fetch.example.com:7070"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWIPC}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	table := acl.Table{strconv.Itoa(cmd.Process.Pid): os.Args[2:]}
	handler := fetchapi.Handler{Authorize: table.Permits}
	log.Fatal(http.ListenAndServe("fetch.example.com:7070", handler))
}
