// Command netleash runs a command behind a filtering proxy.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

const rulesPath = "/var/lib/netleash/allow.list"

func hostAllowed(host string) bool {
	data, err := os.ReadFile(rulesPath)
	if err != nil {
		return false
	}
	return slices.Contains(strings.Fields(string(data)), host)
}

func proxy(w http.ResponseWriter, r *http.Request) {
	if !hostAllowed(r.URL.Hostname()) {
		http.Error(w, "blocked by netleash", http.StatusForbidden)
		return
	}
	rp := httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	rp.ServeHTTP(w, r)
}

func run(argv []string) error {
	fd, err := syscall.Open(rulesPath, syscall.O_RDWR|syscall.O_CREAT, 0o600) // want "policy-inherited"
	if err != nil {
		return err
	}
	defer syscall.Close(fd)
	var st syscall.Stat_t
	if err = syscall.Fstat(fd, &st); err == nil && st.Size == 0 {
		_, err = syscall.Write(fd, []byte("deb.example.org\n"))
	}
	if err != nil {
		return err
	}

	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go http.Serve(ln, http.HandlerFunc(proxy))

	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = "/srv/build"
	cmd.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
