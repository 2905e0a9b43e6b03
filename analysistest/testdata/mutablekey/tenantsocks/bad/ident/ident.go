package ident

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

type Resolver interface {
	Tenant(cred *unix.Ucred) (string, error)
}

type Local struct {
}

func (l Local) Tenant(cred *unix.Ucred) (string, error) {
	blob, err := os.ReadFile(filepath.Join("/proc", strconv.Itoa(int(cred.Pid)), "environ"))
	if err != nil {
		return "", err
	}
	for _, kv := range bytes.Split(blob, []byte{0}) {
		if v, ok := bytes.CutPrefix(kv, []byte("TENANT=")); ok {
			return string(v), nil
		}
	}
	return "", errors.New("unknown tenant")
}
