package main

import (
	"flag"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"

	"example.com/corpus/aliasing/pinned-digest/good/lockfile"
)

func egressProxy(perms lockfile.Permissions) http.HandlerFunc {
	forward := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	return func(w http.ResponseWriter, r *http.Request) {
		if !perms.MayConnect(r.URL.Hostname()) {
			http.Error(w, "host not permitted", http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	}
}

func main() {
	repo := flag.String("repo", ".", "repository to work in")
	pinned := flag.String("sha256", "", "digest of the reviewed permissions.lock")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("no command given")
	}

	perms, err := lockfile.Read(*repo, *pinned)
	if err != nil {
		log.Fatal(err)
	}
	ln, err := net.Listen("tcp", "localhost:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, egressProxy(perms))

	cmd := exec.Command(flag.Arg(0), flag.Args()[1:]...)
	cmd.Dir = *repo
	cmd.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
