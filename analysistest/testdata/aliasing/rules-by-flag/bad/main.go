// A second process of the program gets the hosts and the folder as flags.
package main

import (
	"flag"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type egressProxy struct{ allowed []string }

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.allowed, r.URL.Hostname()) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func serve(allowed []string) { log.Print(http.ListenAndServe(":3128", &egressProxy{allowed})) }

func load(path string) []string {
	data, err := os.ReadFile(path) // want "policy-file"
	if err != nil {
		log.Fatal(err)
	}
	return strings.Fields(string(data))
}

func supervise() {
	flags := flag.NewFlagSet("supervise", flag.ExitOnError)
	hosts, dir := flags.String("hosts", "", ""), flags.String("dir", "", "")
	flags.Parse(os.Args[2:])
	go serve(strings.Split(*hosts, ","))
	cmd := exec.Command("agent")
	cmd.Dir, cmd.Env = *dir, []string{"HTTPS_PROXY=http://127.0.0.1:3128"}
	log.Print(cmd.Run())
}

func main() {
	if os.Args[1] == "supervise" {
		supervise()
		return
	}
	self, _ := os.Executable()
	project, _ := os.Getwd()
	hosts := load(filepath.Join(project, "hosts.txt"))
	log.Print(exec.Command(self, "supervise", "--hosts="+strings.Join(hosts, ","), "--dir", project).Run())
}
