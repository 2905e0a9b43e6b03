// A tool is handed a table of keywords, which holds no destination.
package runner

import (
	"fmt"
	"net/http"
)

type Tool interface {
	Run(reserved map[string]bool)
}

var reserved = map[string]bool{"all": true, "none": true, "default": true}

func Fetch(host string) (*http.Response, error) {
	if reserved[host] {
		return nil, fmt.Errorf("%s is not allowed", host)
	}
	return http.Get("https://" + host)
}

func Start(tool Tool) {
	tool.Run(reserved)
}
