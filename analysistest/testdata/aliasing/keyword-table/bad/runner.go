// A tool is handed a table of hosts, by which requests are refused.
package runner

import (
	"fmt"
	"net/http"
)

type Tool interface {
	Run(reserved map[string]bool)
}

var reserved = map[string]bool{"vault.example.com": true, "db.example.com": true}

func Fetch(host string) (*http.Response, error) {
	if reserved[host] {
		return nil, fmt.Errorf("%s is not allowed", host)
	}
	return http.Get("https://" + host)
}

func Start(tool Tool) {
	tool.Run(reserved) // want "policy-shared"
}
