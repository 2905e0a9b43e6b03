package names

import (
	"strings"
	"testing"
)

func TestIsEgressSetting(t *testing.T) {
	isSetting := func(text string) bool {
		section, key, _ := strings.Cut(text, ".")
		return IsEgressSetting(section, key)
	}
	check(t, isSetting, true, "ProxyConfig.AllowedHosts", "Network.AllowDomains", "Sandbox.Enabled", "Config.NoSandbox", "Sandbox.NetworkMode")
	check(t, isSetting, false, "Server.AllowedHosts", "Network.BlockedHosts", "Cache.Enabled", "Sandbox.LogMode", "Sandbox.Timeout", "Config.Sandbox")
}
