package main

import (
	"database/sql"
	"log"
	"net/http"
	"os/exec"
	"strconv"
	"sync/atomic"
	"syscall"

	"github.com/coreos/go-iptables/iptables"

	"example.com/corpus/ledgerorder/setup-shares-callee/good/chain"
)

type daemon struct {
	fw      chain.Firewall
	db      *sql.DB
	created atomic.Uint32
}

func (d *daemon) createSandbox(w http.ResponseWriter, r *http.Request) {
	uid := 200000 + d.created.Add(1)
	for _, dest := range []string{"mirror.example.com", "api.example.com"} {
		if err := d.fw.Open(strconv.Itoa(int(uid)), dest); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
	}
	tool := exec.Command("/opt/tools/agent")
	tool.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWPID,
		Credential: &syscall.Credential{Uid: uid, Gid: uid},
	}
	if err := tool.Start(); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	go tool.Wait()
}

func (d *daemon) grant(w http.ResponseWriter, r *http.Request) {
	uid, dest := r.PathValue("uid"), r.FormValue("dest")
	if _, err := d.db.Exec(`INSERT INTO grants (uid, dest) VALUES (?, ?)`, uid, dest); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	if err := d.fw.Open(uid, dest); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	ipt, err := iptables.New()
	if err != nil {
		log.Fatal(err)
	}
	db, err := sql.Open("sqlite", "/var/lib/sandboxd/state.db")
	if err != nil {
		log.Fatal(err)
	}
	d := &daemon{fw: chain.Firewall{IPT: ipt}, db: db}
	if err := d.fw.Open("0", "updates.example.com"); err != nil {
		log.Fatal(err)
	}
	http.HandleFunc("POST /sandboxes", d.createSandbox)
	http.HandleFunc("POST /sandboxes/{uid}/grants", d.grant)
	log.Fatal(http.ListenAndServe("localhost:9090", nil))
}
