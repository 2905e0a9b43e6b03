package names

import "github.com/policylint/policylint/internal/roles/names/internal/words"

var (
	escalating  = words.Of("grant allow approve widen escalate permit unblock elevate")
	widening    = words.Of("grant granted allow allowed allowlist approve approval widen escalate escalation permit unblock elevate")
	optionWords = words.Of("with new")
	subscribing = words.Of("on handle handler subscribe watch listen notify every schedule consume hook callback")
	receiving   = words.Of("recv receive accept poll watch")
	serving     = words.Of("serve handle dispatch")
)

// IsEscalation reports whether a function is plainly named for granting, as "AllowHost" is.
func IsEscalation(function string) bool { return escalating.Starts(function) }

// EndsInEscalation reports whether a function is named as a subcommand that grants, as "NetworkAllow" is.
func EndsInEscalation(function string) bool { return escalating.Ends(function) }

// MentionsWidening reports whether a function's name speaks of granting, as "AddAllowedHosts" does and "WithAllowedHosts" does not.
func MentionsWidening(function string) bool {
	return widening.In(function) && !optionWords.Starts(function)
}

// IsSubscription reports whether a function is named for registering a callback, as "OnChange" is.
func IsSubscription(function string) bool { return subscribing.In(function) }

// IsReceiving reports whether a function is named for awaiting the next event.
func IsReceiving(function string) bool { return receiving.Starts(function) }

// IsHandler reports whether a function is named for serving a request.
func IsHandler(function string) bool { return serving.Starts(function) }

// IsRequest reports whether a type is named as the argument of a remote call.
func IsRequest(typeName string) bool { return requestWords.Ends(typeName) }

var requestWords = words.Of("request")

// Words returns the words of a name or a text, in lower case.
func Words(text string) []string { return words.Split(text) }

var tallies = words.Of("stat statistic counter count metric event byte packet telemetry histogram trace log")

// IsFilterMap reports whether a BPF map is named for rules, and not for counting what they do.
func IsFilterMap(name string) bool {
	if tallies.In(name) {
		return false
	}
	return ruleWords.In(name) || allowing.In(name) || denying.In(name)
}
