package ident

import (
	"errors"

	"golang.org/x/sys/unix"
)

type Resolver interface {
	Tenant(cred *unix.Ucred) (string, error)
}

type Local struct {
	Accounts map[uint32]string
}

func (l Local) Tenant(cred *unix.Ucred) (string, error) {
	if name, ok := l.Accounts[cred.Uid]; ok {
		return name, nil
	}
	return "", errors.New("unknown tenant")
}
