package transcode

import (
	"encoding/binary"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	mmap "github.com/edsrzf/mmap-go"
)

type Sandbox struct {
	allowedHosts map[string]bool
	progress     mmap.MMap
	backing      *os.File
}

func New(id string, origins []string) (*Sandbox, error) {
	f, err := os.Create(filepath.Join("/dev/shm", "transcode-"+id))
	if err != nil {
		return nil, err
	}
	if err := f.Truncate(4096); err != nil {
		return nil, err
	}
	m, err := mmap.Map(f, mmap.RDWR, 0)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{allowedHosts: map[string]bool{}, progress: m, backing: f}
	for _, o := range origins {
		s.allowedHosts[o] = true
	}
	return s, nil
}

func (s *Sandbox) Frames() uint64 { return binary.LittleEndian.Uint64(s.progress) }

func (s *Sandbox) DialOrigin(host string) (net.Conn, error) {
	if !s.allowedHosts[host] {
		log.Printf("refused %s at frame %d", host, s.Frames())
		return nil, os.ErrPermission
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (s *Sandbox) Encode(codec string) error {
	cmd := exec.Command(codec, "--progress-fd", "3")
	cmd.ExtraFiles = []*os.File{s.backing}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	return cmd.Run()
}
