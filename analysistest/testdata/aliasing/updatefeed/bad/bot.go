// Package bot hosts chat plugins.
package bot

import (
	"errors"
	"net/url"
	"sync"
)

type Settings struct {
	Nick          string
	BannedDomains map[string]bool
}

type Event struct {
	Kind     string
	Text     string
	Settings *Settings
}

type Plugin interface {
	Listen(events <-chan Event, unfurl func(link string) (string, error))
}

type Bot struct {
	settings *Settings
	download func(*url.URL) (string, error)
	inboxes  []chan Event
	wg       sync.WaitGroup
}

func New(nick string, banned []string, download func(*url.URL) (string, error)) *Bot {
	s := &Settings{Nick: nick, BannedDomains: make(map[string]bool)}
	for _, d := range banned {
		s.BannedDomains[d] = true
	}
	return &Bot{settings: s, download: download}
}

func (b *Bot) checkDestination(u *url.URL) error {
	if b.settings.BannedDomains[u.Hostname()] {
		return errors.New("domain is blocked")
	}
	return nil
}

func (b *Bot) unfurl(link string) (string, error) {
	u, err := url.Parse(link)
	if err != nil {
		return "", err
	}
	if err := b.checkDestination(u); err != nil {
		return "", err
	}
	return b.download(u)
}

func (b *Bot) Attach(p Plugin) {
	inbox := make(chan Event, 16)
	b.inboxes = append(b.inboxes, inbox)
	b.wg.Go(func() {
		p.Listen(inbox, b.unfurl)
	})
	inbox <- Event{Kind: "hello", Settings: b.settings} // want "policy-shared"
}

func (b *Bot) Say(text string) {
	for _, inbox := range b.inboxes {
		inbox <- Event{Kind: "message", Text: text}
	}
}

func (b *Bot) Close() {
	for _, inbox := range b.inboxes {
		close(inbox)
	}
	b.wg.Wait()
}
