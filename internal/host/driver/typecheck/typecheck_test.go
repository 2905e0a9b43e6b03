package typecheck_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"testing"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver/golist"
	"github.com/policylint/policylint/internal/host/driver/typecheck"
	"github.com/policylint/policylint/internal/testutil/fixture"
)

const proxy = `
-- go.mod --
module example.com/proxy

go 1.24
-- proxy.go --
package proxy

import (
	"net"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
)

type Proxy struct {
	http.Transport
	hosts atomic.Pointer[[]string]
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, _, _ := net.SplitHostPort(r.URL.Host)
	if !slices.Contains(*p.hosts.Load(), host) {
		w.WriteHeader(http.StatusForbidden)
		os.OpenFile("denied", os.O_APPEND|os.O_SYNC, 0o600)
	}
}
`

// TestRoutesAgree lowers a package with a build cache that holds all of its
// dependencies, with an empty one, with one that holds some, and with a damaged one.
func TestRoutesAgree(t *testing.T) {
	tree := fixture.New(t, proxy)
	warm := golist.Command{Dir: tree.Dir}
	goBuild(t, warm, "net/http")
	expectExports(t, warm, map[string]bool{"net/http": true, "sync/atomic": true})
	want := lowered(t, warm)

	cold := golist.Command{Dir: tree.Dir, Env: []string{"GOCACHE=" + t.TempDir()}}
	if !bytes.Equal(lowered(t, cold), want) {
		t.Error("the IR differs when the dependencies come from source")
	}
	expectExports(t, cold, map[string]bool{"net/http": false, "sync/atomic": false}) // nothing was compiled

	goBuild(t, cold, "sync/atomic")
	expectExports(t, cold, map[string]bool{"net/http": false, "sync/atomic": true})
	if !bytes.Equal(lowered(t, cold), want) {
		t.Error("the IR differs when some of the dependencies come from source")
	}

	files, err := cold.Exports(t.Context(), []string{"sync/atomic"})
	archive, readErr := os.ReadFile(files["sync/atomic"])
	if err = errors.Join(err, readErr, os.WriteFile(files["sync/atomic"], make([]byte, len(archive)), 0o666)); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(lowered(t, cold), want) {
		t.Error("the IR differs when the export data is damaged")
	}
}

func goBuild(t *testing.T, in golist.Command, path string) {
	t.Helper()
	cmd := exec.Command("go", "build", path)
	cmd.Dir = in.Dir
	cmd.Env = append(cmd.Environ(), in.Env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func expectExports(t *testing.T, cmd golist.Command, want map[string]bool) {
	t.Helper()
	files, err := cmd.Exports(t.Context(), []string{"net/http"})
	if err != nil {
		t.Fatal(err)
	}
	for path, has := range want {
		if (files[path] != "") != has {
			t.Errorf("the export data of %s is %q, want present: %t", path, files[path], has)
		}
	}
}

func lowered(t *testing.T, cmd golist.Command) []byte {
	t.Helper()
	pkgs, err := cmd.Graph(t.Context(), []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	target, err := cmd.Target(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var unit *analyzer.Unit
	var failure error
	err = typecheck.Run(t.Context(), cmd, target, nil, pkgs[len(pkgs)-1:], func(_ *golist.Package, p *typecheck.Package) {
		if len(p.Problems) > 0 {
			t.Errorf("problems: %v", p.Problems)
		}
		unit, failure = analyzer.Lower(p.Fset, p.Files, p.Types, p.Info, "linux/amd64")
	})
	if err != nil || failure != nil {
		t.Fatal(err, failure)
	}
	return unit.IR
}
