package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/netip"
	"plugin"
	"syscall"

	"example.com/corpus/mutablekey/pluginregion/good/settings"
)

var residency = map[string]netip.Prefix{
	"eu": netip.MustParsePrefix("192.0.2.0/24"),
	"us": netip.MustParsePrefix("198.51.100.0/24"),
}

func guardedDialer() *net.Dialer {
	network := residency[settings.Region()]
	return &net.Dialer{
		Control: func(_, address string, _ syscall.RawConn) error {
			ap, err := netip.ParseAddrPort(address)
			if err != nil {
				return err
			}
			if !network.Contains(ap.Addr()) {
				return fmt.Errorf("%s is outside the permitted region", ap)
			}
			return nil
		},
	}
}

type dialFunc = func(context.Context, string, string) (net.Conn, error)

func main() {
	dialer := guardedDialer()
	so, err := plugin.Open("/usr/lib/exporter/sink.so")
	if err != nil {
		log.Fatal(err)
	}
	sym, err := so.Lookup("Export")
	if err != nil {
		log.Fatal(err)
	}
	export, ok := sym.(func(dialFunc) error)
	if !ok {
		log.Fatalf("Export has type %T", sym)
	}
	if err := export(dialer.DialContext); err != nil {
		log.Fatal(err)
	}
}
