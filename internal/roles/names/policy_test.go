package names

import "testing"

func check(t *testing.T, predicate func(string) bool, want bool, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if predicate(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestIsRefusal(t *testing.T) {
	check(t, IsRefusal, true, "egress to %s denied", "ErrNotAllowed", "ErrBlocked", "tool may not connect", "not in the allowlist", "outside its scope", "no rule matches")
	check(t, IsRefusal, false, "", "allowed", "not found", "not blocked", "connection reset", "unblocked", "rule is not valid",
		"no longer supported - you can use a URL", "it did not answer. Check that it is reachable")
}

func TestIsConfinement(t *testing.T) {
	check(t, IsConfinement, true, "egress", "EgressPolicy", "netjail", "newSandboxes")
	check(t, IsConfinement, false, "", "regression", "RegressTest", "progress", "ingress", "sandBox")
}

func TestIsDestination(t *testing.T) {
	check(t, IsDestination, true, "host", "hostOnly", "dstIP", "targetURL", "sysno")
	check(t, IsDestination, false, "", "ghost", "clientIP", "listenAddr", "urlCount")
}

func TestPolarity(t *testing.T) {
	for name, want := range map[string]int{"IsAllowed": 1, "blockedHosts": -1, "notPermitted": -1, "allowOrDeny": 0, "hosts": 0} {
		if got := Polarity(name); got != want {
			t.Errorf("Polarity(%q) = %d, want %d", name, got, want)
		}
	}
}
