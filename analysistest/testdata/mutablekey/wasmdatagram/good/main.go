package main

import (
	"context"
	"log"
	"os"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"golang.org/x/sys/unix"

	"example.com/corpus/mutablekey/wasmdatagram/good/acl"
)

func run(ctx context.Context, code []byte) error {
	s, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	ch := &acl.Channel{File: os.NewFile(uintptr(s), "udp")}
	defer ch.File.Close()
	list := acl.For(ch, 8125, 5140)

	send := func(_ context.Context, m api.Module, port, ptr, size uint32) uint32 {
		if list.Check(ch, port) != nil {
			return 1
		}
		data, ok := m.Memory().Read(ptr, size)
		if !ok {
			return 2
		}
		to := &unix.SockaddrInet4{Addr: [4]byte{192, 0, 2, 8}, Port: int(port)}
		if unix.Sendto(s, data, 0, to) != nil {
			return 3
		}
		return 0
	}
	rt := wazero.NewRuntime(ctx)
	defer rt.Close(ctx)
	if _, err := rt.NewHostModuleBuilder("net").NewFunctionBuilder().WithFunc(send).Export("send").Instantiate(ctx); err != nil {
		return err
	}
	_, err = rt.Instantiate(ctx, code)
	return err
}

func main() {
	code, err := os.ReadFile("guest.wasm")
	if err != nil {
		log.Fatal(err)
	}
	if err := run(context.Background(), code); err != nil {
		log.Fatal(err)
	}
}
