// These tests run both runtimes on loopback, to show that the flaws which policylint reports are real.
package examples_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/policylint/policylint/examples/fixed"
	fixedegress "github.com/policylint/policylint/examples/fixed/egress"
	fixedtool "github.com/policylint/policylint/examples/fixed/tool"
	"github.com/policylint/policylint/examples/flawed"
	flawedegress "github.com/policylint/policylint/examples/flawed/egress"
	flawedtool "github.com/policylint/policylint/examples/flawed/tool"
)

func TestOrdinaryUse(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world) {
		if !w.reaches(w.listed) || w.reaches(w.unlisted) {
			t.Fatal("a tool should reach the listed host and no other")
		}
		if status := w.grant(w.unlisted); status != http.StatusNoContent {
			t.Fatalf("grant: status %d", status)
		}
		if !w.reaches(w.unlisted) || !w.recorded(w.unlisted) {
			t.Error("a grant should take effect and be recorded")
		}
	})
}

// policy-shared
func TestToolRewritesItsListOfHosts(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world) {
		w.mustRun(func(e env) error {
			e.AllowedHosts[0] = w.unlisted
			return nil
		})
		if got := w.reaches(w.unlisted); got != w.flawed {
			t.Errorf("unlisted host reached: %t, want %t", got, w.flawed)
		}
	})
}

// key-env
func TestToolChangesTheEnvironment(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world) {
		w.mustRun(func(env) error { return os.Setenv("AGENT_MODE", "observe") })
		if got := w.reaches(w.unlisted); got != w.flawed {
			t.Errorf("unlisted host reached: %t, want %t", got, w.flawed)
		}
	})
}

// ledger-late
func TestJournalFailsDuringGrant(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world) {
		if err := w.runtime.Close(); err != nil { // every later write fails, as on a full disk
			t.Fatal(err)
		}
		if status := w.grant(w.unlisted); status != http.StatusInternalServerError || w.recorded(w.unlisted) {
			t.Fatalf("the record should have failed; status %d", status)
		}
		if got := w.reaches(w.unlisted); got != w.flawed {
			t.Errorf("unrecorded grant in force: %t, want %t", got, w.flawed)
		}
	})
}

// env has the fields of either runtime's tool.Env.
type env = struct {
	AllowedHosts []string
	Network      http.RoundTripper
}

// A toolFunc is a tool for the runtime whose tool.Env is E.
type toolFunc[E ~env] func(env) error

func (f toolFunc[E]) Run(_ context.Context, e E) error { return f(env(e)) }

// A world is one of the two runtimes, with two servers for its tools to call.
type world struct {
	t                *testing.T
	flawed           bool
	listed, unlisted string
	journal          string
	runtime          interface {
		Admin() http.Handler
		Close() error
	}
	run func(func(env) error) error
}

func forBoth(t *testing.T, test func(*testing.T, *world)) {
	t.Run("flawed", func(t *testing.T) {
		w := newWorld(t)
		r, err := flawed.New([]string{w.listed}, w.journal)
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		w.flawed, w.runtime = true, r
		w.run = func(f func(env) error) error { return r.Run(t.Context(), toolFunc[flawedtool.Env](f)) }
		test(t, w)
	})
	t.Run("fixed", func(t *testing.T) {
		w := newWorld(t)
		r, err := fixed.New([]string{w.listed}, w.journal)
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		w.runtime = r
		w.run = func(f func(env) error) error { return r.Run(t.Context(), toolFunc[fixedtool.Env](f)) }
		test(t, w)
	})
}

func newWorld(t *testing.T) *world {
	t.Setenv("AGENT_MODE", "")
	return &world{
		t:        t,
		listed:   serve(t, http.NotFoundHandler()),
		unlisted: serve(t, http.NotFoundHandler()),
		journal:  filepath.Join(t.TempDir(), "grants"),
	}
}

// serve serves h on loopback until the test ends, and returns its host and port.
func serve(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func (w *world) mustRun(tool func(env) error) {
	if err := w.run(tool); err != nil {
		w.t.Fatal(err)
	}
}

// reaches reports whether a well-behaved tool gets an answer from host.
func (w *world) reaches(host string) (answered bool) {
	w.mustRun(func(e env) error {
		resp, err := (&http.Client{Transport: e.Network}).Get("http://" + host)
		if errors.Is(err, flawedegress.ErrDenied) || errors.Is(err, fixedegress.ErrDenied) {
			return nil
		}
		if err != nil {
			return err
		}
		answered = true
		return resp.Body.Close()
	})
	return answered
}

// grant asks for host through the operator's API, and returns the status of the reply.
func (w *world) grant(host string) int {
	api := serve(w.t, w.runtime.Admin())
	resp, err := http.PostForm("http://"+api+"/grants", url.Values{"operator": {"on-call"}, "host": {host}})
	if err != nil {
		w.t.Fatal(err)
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

func (w *world) recorded(host string) bool {
	data, err := os.ReadFile(w.journal)
	if err != nil {
		w.t.Fatal(err)
	}
	return strings.Contains(string(data), host)
}
