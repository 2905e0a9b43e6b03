package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"syscall"

	"example.com/corpus/aliasing/lockedrules-2/good/ruledb"
)

func egressHandler(db *ruledb.DB) http.HandlerFunc {
	forward := &httputil.ReverseProxy{Director: func(*http.Request) {}}
	return func(w http.ResponseWriter, r *http.Request) {
		if !db.HostAllowed(r.URL.Hostname()) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	}
}

func main() {
	db, err := ruledb.Acquire("/var/lib/fence/hosts")
	if err != nil {
		log.Fatal(err)
	}
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, egressHandler(db))

	tool := exec.Command(os.Args[1], os.Args[2:]...)
	tool.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
	tool.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if err := tool.Run(); err != nil {
		log.Fatal(err)
	}
}
