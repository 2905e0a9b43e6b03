// Command grader runs a student's submission behind the course proxy.
package main

import (
	"encoding/json"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"slices"
)

type course struct {
	AllowedHosts []string `json:"allowed_hosts"`
}

func (c *course) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(c.AllowedHosts, r.URL.Hostname()) {
		http.Error(w, "host not allowed in this course", http.StatusForbidden)
		return
	}
	(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}).ServeHTTP(w, r)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	raw, err := os.ReadFile("/etc/grader/course.json")
	check(err)
	var c course
	check(json.Unmarshal(raw, &c))

	scratch, err := os.MkdirTemp("", "submission")
	check(err)
	defer os.RemoveAll(scratch)
	handout, err := os.CreateTemp(scratch, "course-*.json")
	check(err)
	defer handout.Close()
	_, err = handout.WriteAt(raw, 0)
	check(err)

	ln, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	go http.Serve(ln, &c)

	sub := exec.Command(os.Args[1])
	sub.Dir = scratch
	sub.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
	sub.ExtraFiles = []*os.File{handout}
	sub.Stdout = os.Stdout
	if err := sub.Run(); err != nil {
		log.Print("submission failed: ", err)
	}
}
