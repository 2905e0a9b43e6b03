// Package pod starts tasks in a cgroup whose connections a BPF program filters.
package pod

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

// Spec describes a task.
type Spec struct {
	Cgroup string
	Object string
	Argv   []string
}

// Task is a started task.
type Task struct {
	Cmd   *exec.Cmd
	Notes []string
	hook  link.Link
}

func (t *Task) note(what string, err error) {
	t.Notes = append(t.Notes, what+": "+err.Error())
}

// Start runs the task under the connect filter.
func Start(spec Spec) (*Task, error) {
	coll, err := ebpf.LoadCollection(spec.Object)
	if err != nil {
		return nil, err
	}
	defer coll.Close()
	group, err := os.Open(spec.Cgroup)
	if err != nil {
		return nil, err
	}
	defer group.Close()

	t := new(Task)
	if err := os.WriteFile(filepath.Join(spec.Cgroup, "cpu.weight"), []byte("50"), 0); err != nil {
		t.note("cpu weight", err)
	}
	t.hook, err = link.AttachCgroup(link.CgroupOptions{ // want "fail-open"
		Path:    spec.Cgroup,
		Attach:  ebpf.AttachCGroupInet4Connect,
		Program: coll.Programs["filter_egress"],
	})
	if err != nil {
		t.note("connect filter", err)
	}

	t.Cmd = exec.Command(spec.Argv[0], spec.Argv[1:]...)
	t.Cmd.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(group.Fd())}
	if err := t.Cmd.Start(); err != nil {
		return nil, err
	}
	return t, nil
}
