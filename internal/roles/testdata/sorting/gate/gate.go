// Package gate is a forward proxy.
package gate

import (
	"io"
	"net/http"

	"github.com/policylint/policylint/internal/roles/testdata/sorting/lists"
)

func serve(r *http.Request) {
	lists.Run(r.Host)
}

func Tunnel(w http.ResponseWriter, r *http.Request) {
	io.WriteString(w, "HTTP/1.1 200 Connection established\r\n\r\n")
	serve(r)
}
