package names

import (
	"slices"

	"github.com/policylint/policylint/internal/roles/names/internal/words"
)

var (
	outbound  = words.Of("network net proxy firewall outbound")
	remote    = words.Of("host domain cidr url destination")
	switching = words.Of("enabled enable disabled disable no use mode profile backend")
)

// IsEgressSetting reports whether a key of a settings file, in a section, is named for the destinations
// that a tool may reach, as "proxy.allowed_hosts" is, or for switching its sandbox, as "sandbox.enabled" is.
func IsEgressSetting(section, key string) bool {
	confines := IsConfinement(section) || IsConfinement(key)
	if Polarity(key) > 0 && remote.In(key) {
		return confines || outbound.In(section, key)
	}
	isOther := func(word string) bool {
		if word == "default" || word == "network" {
			return false
		}
		return !switching[word] && !IsConfinement(word)
	}
	return confines && switching.In(key) && !slices.ContainsFunc(words.Split(key), isOther)
}
