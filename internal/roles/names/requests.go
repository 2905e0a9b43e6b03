package names

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/roles/names/internal/words"
)

var serverNames = words.Of("sni")

// IsServerName reports whether a value or a function is named for the server name of a TLS greeting.
func IsServerName(name string) bool { return serverNames.In(name) }

// The headers that any client can fill in as it likes, and that so prove nothing of it.
var plainHeaders = strings.Fields("accept connection content- host origin referer sec- upgrade user-agent x-forwarded- x-real-ip x-requested-with")

// IsPlainHeader reports whether an HTTP header is one that holds no credential.
func IsPlainHeader(header string) bool {
	return slices.ContainsFunc(plainHeaders, func(prefix string) bool { return strings.HasPrefix(strings.ToLower(header), prefix) })
}

var credentials = words.Of("auth authenticate authenticated authentication authorization token secret password bearer jwt credential apikey signature")

// IsCredential reports whether a name speaks of proving who is calling.
func IsCredential(name string) bool { return credentials.In(name) }
