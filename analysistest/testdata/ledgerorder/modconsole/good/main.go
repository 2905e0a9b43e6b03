// Command modconsole runs a Lua game mod and takes operator commands on a socket.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	lua "github.com/yuin/gopher-lua"
	bolt "go.etcd.io/bbolt"
)

var (
	serversMu sync.Mutex
	servers   = map[string]bool{}
)

func luaSend(L *lua.LState) int {
	addr := L.CheckString(1)
	serversMu.Lock()
	ok := servers[addr]
	serversMu.Unlock()
	if !ok {
		L.RaiseError("server %s is not whitelisted", addr)
		return 0
	}
	if c, err := net.Dial("udp", addr); err == nil {
		io.WriteString(c, L.CheckString(2))
		c.Close()
	}
	return 0
}

func whitelist(db *bolt.DB, c net.Conn, mod, addr string) {
	serversMu.Lock()
	defer serversMu.Unlock()
	err := db.Update(func(tx *bolt.Tx) error {
		b, err := tx.CreateBucketIfNotExists([]byte(mod))
		if err != nil {
			return err
		}
		return b.Put([]byte(addr), []byte(time.Now().Format(time.RFC3339)))
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "database unusable:", err)
		os.Exit(3)
	}
	err = c.SetWriteDeadline(time.Now().Add(time.Second))
	if err != nil {
		return
	}
	servers[addr] = true
	fmt.Fprintln(c, "done")
}

func main() {
	mod := os.Args[1]
	db, err := bolt.Open("/srv/game/whitelist.db", 0o600, nil)
	if err != nil {
		log.Fatal(err)
	}
	ln, err := net.Listen("unix", "/srv/game/console")
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		for {
			c, err := ln.Accept()
			if err != nil {
				return
			}
			for sc := bufio.NewScanner(c); sc.Scan(); {
				if addr, ok := strings.CutPrefix(sc.Text(), "whitelist "); ok {
					whitelist(db, c, mod, addr)
				}
			}
			c.Close()
		}
	}()
	L := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer L.Close()
	L.SetGlobal("send", L.NewFunction(luaSend))
	if err := L.DoFile(mod); err != nil {
		log.Print(err)
	}
}
