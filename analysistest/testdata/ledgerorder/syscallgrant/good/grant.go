package syscallgrant

import (
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"syscall"

	seccomp "github.com/elastic/go-seccomp-bpf"
)

type Grant struct {
	Tool     string   `json:"tool"`
	Syscalls []string `json:"syscalls"`
}

type Worker struct {
	mu     sync.Mutex
	ledger *os.File
}

func NewWorker(ledger *os.File) *Worker { return &Worker{ledger: ledger} }

func compile(g Grant) seccomp.Filter {
	return seccomp.Filter{
		NoNewPrivs: true,
		Flag:       seccomp.FilterFlagTSync,
		Policy: seccomp.Policy{
			DefaultAction: seccomp.ActionErrno,
			Syscalls:      []seccomp.SyscallGroup{{Action: seccomp.ActionAllow, Names: g.Syscalls}},
		},
	}
}

func (w *Worker) record(g Grant) error {
	line, err := json.Marshal(g)
	if err != nil {
		return err
	}
	if _, err := w.ledger.Write(append(line, '\n')); err != nil {
		return err
	}
	return w.ledger.Sync()
}

// Escalate moves a paused tool to the given set of system calls and lets it go on.
func (w *Worker) Escalate(g Grant, tool *os.Process) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.record(g); err != nil {
		return fmt.Errorf("record: %w", err)
	}
	if err := seccomp.LoadFilter(compile(g)); err != nil {
		return fmt.Errorf("load: %w", err)
	}
	return tool.Signal(syscall.SIGCONT)
}
