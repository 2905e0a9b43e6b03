// Package installjail limits where package install scripts can connect.
package installjail

import (
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/prometheus/procfs"
)

var (
	readHosts    = []string{"registry.example.org"}
	publishHosts = []string{"registry.example.org", "upload.example.org", "signing.example.org"}
)

func variables(p procfs.Proc) (map[string]string, error) {
	list, err := p.Environ()
	if err != nil {
		return nil, err
	}
	vars := make(map[string]string, len(list))
	for _, kv := range list {
		k, v, _ := strings.Cut(kv, "=")
		vars[k] = v
	}
	return vars, nil
}

// DialFor connects to host for the script p, if its phase allows that.
func DialFor(p procfs.Proc, host string) (net.Conn, error) {
	vars, err := variables(p)
	if err != nil {
		return nil, err
	}
	allowed := readHosts
	if vars["npm_lifecycle_event"] == "publish" { // want "key-env"
		allowed = publishHosts
	}
	if !slices.Contains(allowed, host) {
		return nil, fmt.Errorf("installjail: %s is blocked", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}
