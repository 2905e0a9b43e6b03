package main

import (
	"flag"
	"log"
	"os"
	"strconv"
	"strings"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

var (
	basic  = map[uint64]bool{unix.AF_UNIX: true}
	online = map[uint64]bool{unix.AF_UNIX: true, unix.AF_INET: true, unix.AF_INET6: true}
)

func title(task uint32) string {
	b, _ := os.ReadFile("/proc/" + strconv.FormatUint(uint64(task), 10) + "/comm")
	return strings.TrimSuffix(string(b), "\n")
}

func familiesFor(program string) map[uint64]bool {
	switch program {
	case "git-remote-http", "curl":
		return online
	}
	return basic
}

func main() {
	program := flag.String("program", "sh", "what the launcher is about to start")
	flag.Parse()
	log.SetPrefix(*program + ": ")
	families := familiesFor(*program)
	listener := seccomp.ScmpFd(3)
	for {
		req, err := seccomp.NotifReceive(listener)
		if err != nil {
			log.Fatal(err)
		}
		resp := seccomp.ScmpNotifResp{ID: req.ID}
		if families[req.Data.Args[0]] {
			resp.Flags = seccomp.NotifRespFlagContinue
		} else {
			log.Printf("%s: socket family %d refused", title(req.Pid), req.Data.Args[0])
			resp.Error = int32(unix.EAFNOSUPPORT)
		}
		if err := seccomp.NotifRespond(listener, &resp); err != nil {
			log.Print(err)
		}
	}
}
