package main

import (
	"database/sql"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"slices"
)

type Config struct {
	AllowedHosts []string `json:"allowed_hosts"`
}

type egressProxy struct{ config *Config }

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.config.AllowedHosts, r.URL.Hostname()) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func serve(config *Config) { go http.ListenAndServe("127.0.0.1:3128", &egressProxy{config}) }

func run(dir string) {
	cmd := exec.Command("bwrap", "--unshare-net", "--bind", dir, dir, "--", os.Args[1])
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}

func main() {
	dir, _ := os.Getwd()
	c := new(Config)
	db, _ := sql.Open("sqlite", ":memory:"+os.Getenv("SQLITE_OPTIONS"))
	rows, _ := db.Query("select h from hosts")
	for rows.Next() {
		var h string
		rows.Scan(&h)
		c.AllowedHosts = append(c.AllowedHosts, h)
	}
	serve(c)
	run(dir)
}
