// Package chat keeps a history of its own, which is no ledger of another package's rules.
package chat

type Session struct{ history []string }

func (s *Session) Say(line string) { s.history = append(s.history, line) }
