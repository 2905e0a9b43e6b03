// The sandbox marks the places that can run while a tool does.
package main

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"os"
	"runtime/trace"
	"time"
)

type Sandbox struct{ onChange func() }

func runs() {}

func handle(http.ResponseWriter, *http.Request) { helper() }

func helper() { runs() } // want live

func serve(l net.Listener) {
	runs() // want at set-up
	for {
		if _, err := l.Accept(); err != nil {
			return
		}
		runs() // want live
	}
}

func readSettings() {
	file, _ := os.Open("settings")
	for lines := bufio.NewScanner(file); lines.Scan(); {
		runs() // want at set-up
	}
}

func readMessages(conn net.Conn) {
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		runs() // want live
	}
}

func retry(ready func() bool) {
	for !ready() {
		runs() // want at set-up
		time.Sleep(time.Second)
	}
}

func poll() {
	for {
		runs() // want live
		time.Sleep(time.Second)
	}
}

func main() {
	runs() // want at set-up
	readSettings()
	retry(func() bool { return len(os.Args) > 1 })
	_ = &Sandbox{onChange: func() { runs() }}                     // want live
	time.AfterFunc(time.Minute, func() { runs() })                // want live
	trace.WithRegion(context.Background(), "", func() { runs() }) // want at set-up
	http.HandleFunc("/", handle)
	l, _ := net.Listen("unix", "control")
	conn, _ := l.Accept()
	go poll()
	go readMessages(conn)
	serve(l)
}
