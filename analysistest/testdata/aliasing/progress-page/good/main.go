package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"

	"example.com/corpus/aliasing/progress-page/good/gauge"
)

type sandbox struct {
	mirrors  map[string]bool
	progress *gauge.Page
	forward  httputil.ReverseProxy
}

func (s *sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if host := r.URL.Hostname(); !s.mirrors[host] {
		log.Printf("denied %s after %d items", host, s.progress.Done())
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	s.forward.ServeHTTP(w, r)
}

func run(argv []string) error {
	page, err := gauge.Create()
	if err != nil {
		return err
	}
	defer page.Close()
	box := &sandbox{mirrors: map[string]bool{"mirror.example.com": true}, progress: page}
	box.forward.Rewrite = func(*httputil.ProxyRequest) {}

	ln, err := net.Listen("tcp", "localhost:0")
	if err != nil {
		return err
	}
	defer ln.Close()
	go http.Serve(ln, box)

	task := exec.Command(argv[0], argv[1:]...)
	task.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String(), "PROGRESS_FILE=" + page.File.Name()}
	task.ExtraFiles = []*os.File{page.File}
	err = task.Run()
	log.Printf("finished %d items", page.Done())
	return err
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
