// Package sandbox marks each step towards a record of a grant.
package sandbox

import (
	"bufio"
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/policylint/policylint/internal/roles/testdata/ledgers/chat"
)

type Policy struct {
	allowed map[string]bool
	history []string
	db      *sql.DB
	session *chat.Session
}

func (p *Policy) AllowHost(host string) bool { return p.allowed[host] }

func (p *Policy) grant(w http.ResponseWriter, r *http.Request) {
	host := r.FormValue("host")

	file, _ := os.Create("grants")
	fmt.Fprintln(file, host) // want writes the record to a file
	file.Sync()              // want syncs the file
	buffer := bufio.NewWriter(file)
	buffer.WriteString(host) // want writes the record to a buffer
	buffer.Flush()           // want flushes the buffer
	synced, _ := os.OpenFile("synced", os.O_WRONLY|os.O_SYNC, 0)
	synced.WriteString(host) // want stores the record

	p.history = append(p.history, host)              // want keeps the record in memory only
	p.db.Exec("INSERT INTO grants VALUES (?)", host) // want stores the record
	tx, _ := p.db.Begin()
	insert, _ := tx.Prepare("INSERT INTO grants VALUES (?)")
	insert.Exec(host) // want adds the record to an open transaction
	tx.Commit()       // want commits the transaction

	// None of these keeps the grant.
	draft := new(Policy)
	draft.history = append(draft.history, host)
	log.Print(host)
	p.session.Say(host)
	fmt.Fprintln(w, host)
	fmt.Fprintln(new(strings.Builder), host)
	fmt.Fprintln(file, r.FormValue("comment"))
	p.db.Exec("SELECT 1 FROM grants WHERE host = ?", host)
	os.WriteFile("/proc/sys/kernel/hostname", []byte(host), 0)

	p.allowed[host] = true
}
