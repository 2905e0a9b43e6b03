// Package render supervises sandboxed video encoders.
package render

import (
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

type Worker struct {
	allowedStores map[string]bool
	meter         []byte
	cmd           *exec.Cmd
}

func Spawn(encoder string, stores []string) (*Worker, error) {
	w := &Worker{allowedStores: map[string]bool{}}
	for _, s := range stores {
		w.allowedStores[s] = true
	}
	f, err := os.CreateTemp("/dev/shm", "render-meter-")
	if err != nil {
		return nil, err
	}
	defer f.Close()
	defer os.Remove(f.Name())
	if err := f.Truncate(16); err != nil {
		return nil, err
	}
	w.meter, err = unix.Mmap(int(f.Fd()), 0, 16, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	w.cmd = exec.Command(encoder, "--meter-fd=3")
	w.cmd.ExtraFiles = []*os.File{f}
	w.cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNET}
	return w, w.cmd.Start()
}

// Upload connects to an object store for the encoder.
func (w *Worker) Upload(addr string) (net.Conn, error) {
	if !w.allowedStores[addr] {
		binary.LittleEndian.PutUint64(w.meter[8:], binary.LittleEndian.Uint64(w.meter[8:])+1)
		return nil, fmt.Errorf("upload to %s denied at frame %d", addr, w.Frames())
	}
	return net.Dial("tcp", addr)
}

func (w *Worker) Frames() uint64 { return binary.LittleEndian.Uint64(w.meter) }

func (w *Worker) Wait() error {
	defer unix.Munmap(w.meter)
	return w.cmd.Wait()
}
