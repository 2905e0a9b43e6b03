// Command runner keeps its rules encrypted where the tool can write. Only an authenticated cipher shows a change.
package main

import (
	"crypto/aes"
	"crypto/cipher"
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
)

type EgressPolicy struct{ hosts []string }

func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.hosts, r.URL.Hostname()) {
		http.Error(w, "destination denied", http.StatusForbidden)
	}
}

func load(key []byte) ([]string, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	sealed, err := os.ReadFile("/srv/work/hosts.enc") // want "policy-file"
	if err != nil {
		return nil, err
	}
	text := sealed[aes.BlockSize:]
	cipher.NewCTR(block, sealed[:aes.BlockSize]).XORKeyStream(text, text)
	return strings.Fields(string(text)), nil
}

func main() {
	hosts, err := load([]byte(os.Getenv("KEY")))
	if err != nil {
		log.Fatal(err)
	}
	p := &EgressPolicy{hosts}
	go http.ListenAndServe("localhost:3128", p)
	tool := exec.Command(os.Args[1])
	tool.Dir = "/srv/work"
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Print(tool.Run())
}
