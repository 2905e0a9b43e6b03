// Command pluginhost confines itself, then serves calls to one plugin.
package main

import (
	"io"
	"log"
	"net/http"
	"plugin"

	seccomp "github.com/elastic/go-seccomp-bpf"
)

func main() {
	so, err := plugin.Open("/usr/lib/pluginhost/summarise.so")
	if err != nil {
		log.Fatal(err)
	}
	sym, err := so.Lookup("Transform")
	if err != nil {
		log.Fatal(err)
	}
	transform, ok := sym.(func(io.Writer, io.Reader) error)
	if !ok {
		log.Fatalf("Transform has type %T", sym)
	}

	filter := seccomp.Filter{
		NoNewPrivs: true,
		Policy: seccomp.Policy{
			DefaultAction: seccomp.ActionAllow,
			Syscalls: []seccomp.SyscallGroup{{
				Action: seccomp.ActionErrno,
				Names:  []string{"connect", "execve", "execveat", "ptrace"},
			}},
		},
	}
	if err := seccomp.LoadFilter(filter); err != nil { // want "partial-install"
		log.Fatal(err)
	}

	http.HandleFunc("POST /transform", func(w http.ResponseWriter, r *http.Request) {
		if err := transform(w, r.Body); err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		}
	})
	log.Fatal(http.ListenAndServe("localhost:8080", nil))
}
