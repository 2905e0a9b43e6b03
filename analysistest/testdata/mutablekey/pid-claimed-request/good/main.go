package main

import (
	"crypto/rand"
	"log"
	"net/http"
	"os"
	"os/exec"
	"syscall"

	"example.com/corpus/mutablekey/pid-claimed-request/good/acl"
	"example.com/corpus/mutablekey/pid-claimed-request/good/fetchapi"
)

func main() {
	token := rand.Text()
	cmd := exec.Command(os.Args[1])
	cmd.Env = []string{"FETCH_API=http://fetch.example.com:7070", "FETCH_TOKEN=" + token}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWIPC}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	table := acl.Table{token: os.Args[2:]}
	handler := fetchapi.Handler{Authorize: table.Permits}
	log.Fatal(http.ListenAndServe("fetch.example.com:7070", handler))
}
