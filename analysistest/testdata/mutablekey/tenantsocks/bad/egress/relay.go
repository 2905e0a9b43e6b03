package egress

import (
	"io"
	"net"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"

	"example.com/corpus/mutablekey/tenantsocks/bad/ident"
)

type Relay struct {
	Who   ident.Resolver
	Plans map[string][]netip.Prefix
}

func (r *Relay) admit(cred *unix.Ucred, to netip.Addr) error {
	tenant, err := r.Who.Tenant(cred)
	if err != nil {
		return err
	}
	plan := r.Plans[tenant] // want "key-env"
	for _, p := range plan {
		if p.Contains(to) {
			return nil
		}
	}
	return os.ErrPermission
}

func (r *Relay) Serve(client *os.File) error {
	cred, err := unix.GetsockoptUcred(int(client.Fd()), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return err
	}
	var addr [4]byte
	if _, err := io.ReadFull(client, addr[:]); err != nil {
		return err
	}
	to := netip.AddrFrom4(addr)
	if err := r.admit(cred, to); err != nil {
		return err
	}
	up, err := net.Dial("tcp", netip.AddrPortFrom(to, 443).String())
	if err != nil {
		return err
	}
	defer up.Close()
	go io.Copy(up, client)
	_, err = io.Copy(client, up)
	return err
}
