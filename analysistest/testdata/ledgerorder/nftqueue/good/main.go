package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

type ask struct {
	Sandbox string `json:"sandbox"`
	IP      net.IP `json:"ip"`
}

func persist(f *os.File, a ask) error {
	line, err := json.Marshal(a)
	if err != nil {
		return err
	}
	if _, err = f.Write(append(line, '\n')); err != nil {
		return err
	}
	return unix.Fdatasync(int(f.Fd()))
}

func nft(args ...string) error {
	out, err := exec.Command("nft", args...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("nft: %w: %s", err, out)
	}
	return nil
}

func worker(f *os.File, asks <-chan ask) {
	for a := range asks {
		if err := persist(f, a); err != nil {
			log.Printf("persist %s for %s: %v", a.IP, a.Sandbox, err)
			continue
		}
		if err := nft("add", "element", "inet", "sandbox", "allow_"+a.Sandbox, "{ "+a.IP.String()+" }"); err != nil {
			log.Print(err)
		}
	}
}

func main() {
	f, err := os.OpenFile("/var/lib/sandboxd/opened.jsonl", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o640)
	if err != nil {
		log.Fatal(err)
	}
	asks := make(chan ask, 16)
	go worker(f, asks)

	pc, err := net.ListenPacket("unixgram", "/run/sandboxd/ask")
	if err != nil {
		log.Fatal(err)
	}
	buf := make([]byte, 1024)
	for {
		n, _, err := pc.ReadFrom(buf)
		if err != nil {
			log.Fatal(err)
		}
		var a ask
		if json.Unmarshal(buf[:n], &a) == nil {
			asks <- a
		}
	}
}
