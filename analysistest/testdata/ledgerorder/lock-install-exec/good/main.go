package main

import (
	"log"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"example.com/corpus/ledgerorder/lock-install-exec/good/confine"
	"example.com/corpus/ledgerorder/lock-install-exec/good/profile"
)

func enter() error {
	runtime.LockOSThread()
	if err := confine.Files("/srv/scratch"); err != nil {
		return err
	}
	if err := confine.Syscalls(profile.Offline()); err != nil {
		return err
	}
	return syscall.Exec("/opt/tools/convert", []string{"convert"}, nil)
}

func main() {
	if len(os.Args) == 2 && os.Args[1] == "enter" {
		log.Fatal(enter())
	}
	http.HandleFunc("POST /convert", func(w http.ResponseWriter, r *http.Request) {
		child := exec.CommandContext(r.Context(), "/proc/self/exe", "enter")
		child.Stdin, child.Stdout = r.Body, w
		if err := child.Run(); err != nil {
			log.Printf("convert: %v", err)
		}
	})
	log.Fatal(http.ListenAndServe("localhost:8080", nil))
}
