package egressapi

import (
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"

	"example.com/corpus/mutablekey/stepenv/good/acl"
)

type sendRequest struct {
	Host    string            `json:"host"`
	Payload []byte            `json:"payload"`
	Env     map[string]string `json:"env"`
}

// Handler serves the socket mounted into one step's container.
func Handler(list *acl.List, stepClass string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/send", func(w http.ResponseWriter, r *http.Request) {
		var in sendRequest
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		log.Printf("build %s (%s) wants %s", in.Env["BUILD_NUMBER"], stepClass, in.Host)
		if !list.Check(stepClass, in.Host) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		c, err := net.Dial("tcp", net.JoinHostPort(in.Host, "9000"))
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer c.Close()
		c.Write(in.Payload)
		io.Copy(w, c)
	})
	return mux
}
