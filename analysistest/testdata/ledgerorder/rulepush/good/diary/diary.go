package diary

import (
	"fmt"
	"os"
	"sync"
)

type Diary struct {
	mu sync.Mutex
	f  *os.File
}

func Open(path string) (*Diary, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &Diary{f: f}, nil
}

func (d *Diary) Append(hosts []string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, err := fmt.Fprintf(d.f, "%q\n", hosts); err != nil {
		return err
	}
	return d.f.Sync()
}
