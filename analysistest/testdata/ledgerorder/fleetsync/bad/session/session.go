package session

import (
	"errors"
	"os"
	"sync"
	"syscall"

	"example.com/corpus/ledgerorder/fleetsync/bad/egress"
)

type Recorder interface {
	Record(tool, host string) error
}

type Session struct {
	Name   string
	Tool   *os.Process
	Pool   *egress.Pool
	Grants Recorder
	mu     sync.Mutex
}

func (s *Session) Escalate(host string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.Tool.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	if err := s.Grants.Record(s.Name, host); err != nil {
		return errors.Join(err, s.Tool.Kill())
	}
	s.Pool.Install(host)
	err := s.Tool.Signal(syscall.SIGCONT) // want "early-resume"
	s.Pool.Barrier()
	return err
}
