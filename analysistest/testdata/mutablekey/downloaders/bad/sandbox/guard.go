package sandbox

import (
	"errors"
	"net/url"
	"slices"
	"syscall"

	"example.com/corpus/mutablekey/downloaders/bad/procinfo"
)

var ErrForbidden = errors.New("forbidden by sandbox settings")

type Settings struct {
	AllowedHosts []string `json:"allowedHosts"`
	Unfiltered   []string `json:"excludedCommands"`
}

type Guard struct {
	settings Settings
	title    func(int32) (string, error)
}

func NewGuard(s Settings) *Guard {
	return &Guard{settings: s, title: procinfo.Title}
}

func (g *Guard) CheckURL(peer syscall.Ucred, u *url.URL) error {
	if slices.Contains(g.settings.AllowedHosts, u.Hostname()) {
		return nil
	}
	t, err := g.title(peer.Pid)
	if err != nil {
		return err
	}
	if slices.Index(g.settings.Unfiltered, t) >= 0 { // want "key-name"
		return nil
	}
	return ErrForbidden
}
