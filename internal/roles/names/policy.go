package names

import (
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/roles/names/internal/words"
)

var (
	allowing = words.Of(`allow allowed allowing allowlist allowlisted whitelist whitelisted permit permitted permissive grant
		granted approve approved authorize authorized accept accepted admit admitted trusted reachable exempt may can`)
	denying = words.Of(`deny denie denied denylist blacklist blacklisted block blocked blocklist forbid forbidden reject rejected
		refuse refused disallow disallowed prohibited ban banned drop quarantined revoked`)
	ruleWords = words.Of("policy policie rule ruleset acl egress firewall filter permission guard gate capability capabilitie")
	judging   = words.Of("check evaluate decide decision judge verdict screen enforce vet")
	locating  = words.Of(`host hostname hostport domain fqdn addr address dest destination dst daddr dport ip url endpoint target
		port sni authority sockaddr qname cidr subnet site`)
	calling   = words.Of("client src source peer listen bind local origin")
	syscalls  = words.Of("syscall sysno nr")
	relaxing  = words.Of("learning learn permissive disabled disable bypass unrestricted open audit dry warn off monitor insecure skip")
	enforcing = words.Of("enforce enforcing enforced enabled strict offline locked lockdown")
)

// Polarity returns 1 for a name that speaks of allowing, such as "IsAllowed", -1 for one
// that speaks of denying, such as "blockedHosts" or "notPermitted", and otherwise 0.
func Polarity(name string) int {
	allows, denies := allowing.In(name), denying.In(name)
	switch {
	case allows == denies:
		return 0
	case denies || IsRefusal(name):
		return -1
	}
	return 1
}

// SwitchPolarity is like Polarity for a flag or a mode: 1 for one that turns enforcement down.
func SwitchPolarity(name string) int {
	switch {
	case Polarity(name) != 0:
		return Polarity(name)
	case relaxing.In(name):
		return 1
	case enforcing.In(name):
		return -1
	}
	return 0
}

// IsRefusal reports whether a message or a name turns something down: "denied", "ErrNotAllowed", "ActionDrop".
func IsRefusal(text string) bool {
	return slices.ContainsFunc(sentenceEnd.Split(text, -1), isRefusingSentence)
}

// A negation holds to the end of its sentence.
var sentenceEnd = regexp.MustCompile(`[.;!?—]\s|\s-\s`)

func isRefusingSentence(text string) bool {
	previous, negated := "", false
	for _, word := range words.Split(text) {
		switch {
		case refusing[word] && !negated, word == "outside":
			return true
		case negated && meansPermitted(word):
			return true
		case previous == "off" && word == "limits", previous == "may" && word == "not":
			return true
		}
		previous, negated = word, negated || negating[word]
	}
	return false
}

// meansPermitted reports whether a word makes a refusal after a negation, as in "not allowed" and "out of scope".
func meansPermitted(word string) bool {
	if word == "scope" || word == "listed" {
		return true
	}
	return allowing.In(word) || ruleWords.In(word)
}

var (
	negating = words.Of("not no out")
	refusing = words.Of(`deny denied denies denial forbid forbids forbidden refuse refused refusal reject rejected block blocked
		blocklisted denylisted blacklisted disallowed prohibited banned quarantined permission eperm eacces violation restricted unapproved unlisted`)
)

// IsRefusingConstant reports whether a constant is named as a refusal.
func IsRefusingConstant(name string) bool { return IsRefusal(name) || denying.Ends(name) }

// IsRefusingCall reports whether a function, such as "deny" or "rejectConn", is named for refusing.
func IsRefusingCall(name string) bool { return denying.In(name) && IsRefusal(name) }

// IsRules reports whether a field, variable or type is named for rules.
func IsRules(name string) bool { return Polarity(name) != 0 || ruleWords.In(name) }

// IsDestination reports whether a name says where something is going, and not where it comes from.
func IsDestination(name string) bool {
	if calling.In(name) {
		return false
	}
	return locating.Ends(name) || syscalls.In(name) || strings.HasPrefix(strings.ToLower(name), "host")
}

// HoldsDestinations reports whether a collection is named for destinations: "hosts", "domainSet", "portRules".
func HoldsDestinations(name string) bool {
	if calling.In(name) {
		return false
	}
	return locating.In(name) || syscalls.In(name)
}

// IsVerdict reports whether a function of the given owner, a type or a package, is named for giving a verdict.
func IsVerdict(function, owner string) bool {
	if Polarity(function) != 0 {
		return true
	}
	if !judging.Starts(function) {
		return false
	}
	return IsRules(owner) || IsRules(function) || locating.In(function)
}

// IsAnswer reports whether a field or channel is named for carrying a verdict.
func IsAnswer(name string) bool { return answering.Ends(name) }

var answering = words.Of("answer verdict allow allowed permit permitted reply ok")

// IsDialling reports whether a function is named for making a connection.
func IsDialling(name string) bool { return dialling.Starts(name) }

var dialling = words.Of("dial forward connect")

// IsConfinement reports whether a name speaks, even in part, of egress, a sandbox or a jail.
func IsConfinement(name string) bool {
	return slices.ContainsFunc(words.Split(name), func(word string) bool {
		isEgress := strings.Contains(word, "egress") && !strings.HasPrefix(word, "regress")
		return isEgress || strings.Contains(word, "sandbox") || strings.Contains(word, "jail")
	})
}

// IsInbound reports whether a function is named for traffic that comes in, and not also for what goes out.
func IsInbound(name string) bool { return inbound.In(name) && !outgoing.In(name) }

var inbound, outgoing = words.Of("inbound ingress"), words.Of("outbound egress")

// IsCallerHeader reports whether an HTTP header says where a request comes from.
func IsCallerHeader(name string) bool {
	return slices.Contains([]string{"origin", "referer", "forwarded", "x-forwarded-for", "x-real-ip"}, strings.ToLower(name))
}

// IsRuleVerdict reports whether a field of a rule is named for what the rule does: "Action", "allow".
func IsRuleVerdict(name string) bool {
	if len(words.Split(name)) != 1 {
		return false
	}
	return Polarity(name) != 0 || acting.In(name)
}

var acting = words.Of("action decision verdict effect")
