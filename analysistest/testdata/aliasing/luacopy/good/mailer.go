// Package mailer runs delivery scripts.
package mailer

import (
	"net/smtp"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

type Stats struct{ Sent, Refused int }

type Config struct {
	From          string
	AllowedRelays []string
	Stats         *Stats
}

func (c *Config) send(L *lua.LState) int {
	relay, to, body := L.CheckString(1), L.CheckString(2), L.CheckString(3)
	if !slices.Contains(c.AllowedRelays, relay) {
		c.Stats.Refused++
		L.Push(lua.LString("relay denied"))
		return 1
	}
	if err := smtp.SendMail(relay, nil, c.From, []string{to}, []byte(body)); err != nil {
		L.Push(lua.LString(err.Error()))
		return 1
	}
	c.Stats.Sent++
	return 0
}

func resetStats(L *lua.LState) int {
	if st, ok := L.CheckUserData(1).Value.(*Stats); ok {
		*st = Stats{}
	}
	return 0
}

func Deliver(c *Config, source string) error {
	L := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer L.Close()

	relays := L.CreateTable(len(c.AllowedRelays), 0)
	for _, r := range c.AllowedRelays {
		relays.Append(lua.LString(r))
	}
	stats := L.NewUserData()
	stats.Value = c.Stats

	L.SetGlobal("relays", relays)
	L.SetGlobal("stats", stats)
	L.Register("send", c.send)
	L.Register("reset", resetStats)
	return L.DoString(source)
}
