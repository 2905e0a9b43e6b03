// Command formula evaluates spreadsheet macros, one per input line.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"sync"

	"github.com/dop251/goja"
	seccomp "github.com/elastic/go-seccomp-bpf"
)

func lockdown() error {
	filter := seccomp.Filter{
		NoNewPrivs: true,
		Policy: seccomp.Policy{
			DefaultAction: seccomp.ActionAllow,
			Syscalls: []seccomp.SyscallGroup{{
				Action: seccomp.ActionErrno,
				Names:  []string{"socket", "connect", "execve", "execveat"},
			}},
		},
	}
	return seccomp.LoadFilter(filter) // want "partial-install"
}

func evaluate(src string) string {
	v, err := goja.New().RunString(src)
	if err != nil {
		return "#ERROR " + err.Error()
	}
	return v.String()
}

func main() {
	if !seccomp.Supported() {
		log.Fatal("seccomp is required")
	}
	if err := lockdown(); err != nil {
		log.Fatal(err)
	}
	var wg sync.WaitGroup
	in := bufio.NewScanner(os.Stdin)
	for row := 1; in.Scan(); row++ {
		src := in.Text()
		wg.Go(func() { fmt.Println(row, evaluate(src)) })
	}
	wg.Wait()
}
