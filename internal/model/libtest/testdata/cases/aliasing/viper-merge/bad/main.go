// Command helper lays a second settings file over the defaults.
package main

import (
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/viper"
)

type egressPolicy struct{ allowedHosts []string }

func (p *egressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.allowedHosts, r.URL.Hostname()) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	resp, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	resp.Write(w)
}

func main() {
	viper.SetConfigFile("helper.yaml")
	if err := viper.MergeInConfig(); err != nil { // want policy-file
		log.Print(err)
	}
	go http.ListenAndServe("127.0.0.1:3128", &egressPolicy{viper.GetStringSlice("hosts")})

	cmd := exec.Command(os.Args[1])
	cmd.Dir, _ = os.Getwd()
	cmd.Env = []string{"HTTP_PROXY=http://127.0.0.1:3128"}
	log.Println(cmd.Run())
}
