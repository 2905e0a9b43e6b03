package main

import (
	"io"
	"log"
	"net/http"

	"example.com/corpus/ledgerorder/landlock-unpinned-start/bad/fsjail"
	"example.com/corpus/ledgerorder/landlock-unpinned-start/bad/task"
)

func confinedBuild(dir string, out io.Writer) error {
	if err := fsjail.Enter(dir); err != nil {
		return err
	}
	return task.Build(dir, out)
}

func main() {
	http.HandleFunc("POST /builds", func(w http.ResponseWriter, r *http.Request) {
		done := make(chan error)
		go func() { done <- confinedBuild("/srv/checkout", w) }()
		if err := <-done; err != nil {
			log.Printf("build: %v", err)
		}
	})
	log.Fatal(http.ListenAndServe("localhost:8080", nil))
}
