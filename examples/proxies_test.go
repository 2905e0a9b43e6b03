package examples_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	failclosed "github.com/policylint/policylint/examples/failopen/fixed"
	failopen "github.com/policylint/policylint/examples/failopen/flawed"
	pinned "github.com/policylint/policylint/examples/keyhost/fixed"
	unpinned "github.com/policylint/policylint/examples/keyhost/flawed"
	keyed "github.com/policylint/policylint/examples/policyserved/fixed"
	unkeyed "github.com/policylint/policylint/examples/policyserved/flawed"
)

// fail-open
func TestDenyListHasATypingError(t *testing.T) {
	denied, other := serve(t, http.NotFoundHandler()), serve(t, http.NotFoundHandler())
	sound, broken := writeFile(t, fmt.Sprintf("[%q]", denied)), writeFile(t, fmt.Sprintf("[%q,]", denied))

	t.Run("flawed", func(t *testing.T) {
		if proxy := serve(t, must(failopen.New(sound))); forwards(t, proxy, denied) || !forwards(t, proxy, other) {
			t.Fatal("a sound list should deny its host and no other")
		}
		if !forwards(t, serve(t, must(failopen.New(broken))), denied) {
			t.Error("with a broken list, the denied host should be reached")
		}
	})
	t.Run("fixed", func(t *testing.T) {
		if proxy := serve(t, must(failclosed.New(sound))); forwards(t, proxy, denied) || !forwards(t, proxy, other) {
			t.Fatal("a sound list should deny its host and no other")
		}
		if _, err := failclosed.New(broken); err == nil {
			t.Error("with a broken list, the proxy should not start")
		}
	})
}

// key-host
func TestNameChangesItsAddress(t *testing.T) {
	server := netip.MustParseAddrPort(serve(t, http.NotFoundHandler()))
	denied := []netip.Prefix{netip.PrefixFrom(server.Addr(), 32)}
	type guard interface {
		Dial(ctx context.Context, host, port string) (net.Conn, error)
	}
	dial := func(g guard) error {
		conn, err := g.Dial(t.Context(), "tool.test.", fmt.Sprint(server.Port()))
		if err != nil {
			return err
		}
		return conn.Close()
	}
	honest := func() *net.Resolver { return resolver(t, server.Addr(), server.Addr()) }
	rebinding := func() *net.Resolver { return resolver(t, server.Addr().Next(), server.Addr()) }

	if err := dial(&unpinned.Guard{Denied: denied, Resolver: honest()}); !errors.Is(err, unpinned.ErrDenied) {
		t.Errorf("flawed, with one answer: %v, want a refusal", err)
	}
	if err := dial(&unpinned.Guard{Denied: denied, Resolver: rebinding()}); err != nil {
		t.Errorf("flawed, with two answers: %v, want a connection to the denied server", err)
	}
	if err := dial(&pinned.Guard{Resolver: honest()}); err != nil {
		t.Errorf("fixed, with nothing denied: %v", err)
	}
	if err := dial(&pinned.Guard{Denied: denied, Resolver: rebinding()}); !errors.Is(err, pinned.ErrDenied) {
		t.Errorf("fixed, with two answers: %v, want a refusal", err)
	}
}

// policy-served
func TestToolGrantsItselfAHost(t *testing.T) {
	host := serve(t, http.NotFoundHandler())
	ledger := must(os.Create(filepath.Join(t.TempDir(), "grants")))
	defer ledger.Close()
	start := func(serve func(net.Listener) error) string {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		t.Cleanup(func() { listener.Close() })
		go serve(listener)
		return listener.Addr().String()
	}
	reachesAfterAsking := func(proxy, key string) bool {
		must(http.PostForm("http://"+proxy+"/grants", url.Values{"host": {host}, "key": {key}})).Body.Close()
		return forwards(t, proxy, host)
	}

	flawed, fixed := start((&unkeyed.Proxy{Ledger: ledger}).Serve), start((&keyed.Proxy{Ledger: ledger, Key: "operator"}).Serve)
	if forwards(t, flawed, host) || forwards(t, fixed, host) {
		t.Fatal("no host should be reached before it is granted")
	}
	if !reachesAfterAsking(flawed, "") {
		t.Error("flawed: the tool's own grant should take effect")
	}
	if reachesAfterAsking(fixed, "") {
		t.Error("fixed: the tool's own grant should be refused")
	}
	if !reachesAfterAsking(fixed, "operator") {
		t.Error("fixed: the operator's grant should take effect")
	}
}

// forwards reports whether a request through a proxy reaches a host, which answers 404.
func forwards(t *testing.T, proxy, host string) bool {
	transport := &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: proxy}), DisableKeepAlives: true}
	resp := must((&http.Client{Transport: transport}).Get("http://" + host + "/"))
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusNotFound && resp.StatusCode != http.StatusForbidden {
		t.Fatalf("status %d", resp.StatusCode)
	}
	return resp.StatusCode == http.StatusNotFound
}

// resolver asks a DNS server on loopback, which gives one IPv4 address to the first query and another to the rest.
func resolver(t *testing.T, first, later netip.Addr) *net.Resolver {
	conn := must(net.ListenPacket("udp", "127.0.0.1:0"))
	t.Cleanup(func() { conn.Close() })
	go func() {
		const headerSize, afterName = 12, 5 // the name's last byte, its type and its class
		query := make([]byte, 512)
		for addr := first; ; addr = later {
			_, client, err := conn.ReadFrom(query)
			if err != nil {
				return
			}
			question := query[headerSize : headerSize+slices.Index(query[headerSize:], 0)+afterName]
			header := []byte{query[0], query[1], 0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0} // one question, one answer
			record := []byte{0xc0, headerSize, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4}         // an A record for that name, not to be cached
			conn.WriteTo(slices.Concat(header, question, record, addr.AsSlice()), client)
		}
	}()
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", conn.LocalAddr().String())
	}}
}

func writeFile(t *testing.T, content string) string {
	name := filepath.Join(t.TempDir(), "denied.json")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
