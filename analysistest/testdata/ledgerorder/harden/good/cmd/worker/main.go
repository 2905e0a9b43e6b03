package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"github.com/dop251/goja"
	"golang.org/x/sys/unix"

	"example.com/corpus/ledgerorder/harden/good/lockdown"
)

func main() {
	src, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	if err := lockdown.Forbid(unix.SYS_CONNECT, unix.SYS_EXECVE, unix.SYS_PTRACE); err != nil {
		log.Fatal(err)
	}
	v, err := goja.New().RunString(string(src))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v)
}
