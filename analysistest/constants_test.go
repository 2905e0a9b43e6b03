package analysistest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/testutil/fixture"
)

// TestTextBehindManyConstants has a deny rule that is skipped if it does not parse. It can fail only
// if some text is not compiled in, however many constants a search has to pass before it comes to that.
func TestTextBehindManyConstants(t *testing.T) {
	const source = `package main
	import ("net"; "net/http"; "os")
	type egressPolicy struct{ denied []*net.IPNet }
	func (p *egressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
		for _, block := range p.denied {
			if block.Contains(net.ParseIP(r.URL.Hostname())) { http.Error(w, "egress denied", http.StatusForbidden); return }
		}
		net.Dial("tcp", r.URL.Host)
	}
	func extra() string { return last() }
	func last() string { return %s }
	func main() {
		p := new(egressPolicy)
		for _, text := range []string{%s extra()} {
			_, block, err := net.ParseCIDR(text)
			if err != nil { continue }
			p.denied = append(p.denied, block)
		}
		http.ListenAndServe(os.Args[1], p)
	}`
	var constants strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&constants, `"10.%d.%d.0/24", `, i/256, i%256)
	}
	tree := fixture.New(t, "-- go.mod --\nmodule example.com/app\ngo 1.24\n")
	tree.Write("fixed/main.go", fmt.Sprintf(source, `"192.168.0.0/16"`, &constants))
	tree.Write("given/main.go", fmt.Sprintf(source, `os.Getenv("DENIED")`, &constants))
	findings, err := lint(tree.Dir, "./...")
	if err != nil {
		t.Fatal(err)
	}
	if len(findings) != 1 || findings[0].Rule != "fail-open" || !strings.HasSuffix(findings[0].File.Path, "given/main.go") {
		t.Errorf("got %v, want one fail-open in given/main.go", findings)
	}
}
