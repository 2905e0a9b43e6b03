// Package tools starts children and calls extension points. Only some of them are tools.
package tools

import (
	"os"
	"os/exec"
	"syscall"
)

type Tool interface {
	Name() string
	Run(input string) error
}

func call(t Tool) error {
	name := t.Name()
	return t.Run(name) // want tool
}

func helpers(dir, editor string) {
	exec.Command("date").Run()
	exec.Command("git", "-C", dir, "status").Run()
	exec.Command("docker", "ps").Run()
	exec.Command(editor, dir).Run()
}

func isolated() {
	cmd := exec.Command("worker")
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	cmd.Run() // want tool
	exec.Command("date").Run()
}

func environment(address string) []string { return append(os.Environ(), "HTTPS_PROXY="+address) }

func proxied(address string) {
	cmd := exec.Command("worker")
	cmd.Env = environment(address)
	cmd.Run() // want tool
}

func launched(image string) {
	exec.Command("docker", "run", image).Run() // want tool
	path, _ := exec.LookPath("bwrap")
	exec.Command(path, "worker").Run() // want tool
}

func again() {
	cmd := exec.Command("/proc/self/exe", "child")
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	cmd.Run()
}

func become(args []string) {
	syscall.Exec(args[0], args, nil) // want tool
}

func runTool(path string) {
	exec.Command("date").Run()
	exec.Command(path).Run() // want tool
}

func prepare(name string) {
	exec.Command("docker", "network", "create", name).Run()
	exec.Command("docker", "create", "--network", name, "image").Run() // want tool
	exec.Command("bwrap", "--unshare-net", "--", "/bin/true").Run()
	exec.Command("bwrap", "--", "worker", "-colour", "true").Run() // want tool

	probe := exec.Command("true")
	probe.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER}
	probe.Run()
}

type (
	ToolFunc func(input string) error
	WrapTool func(Tool) Tool
)

// A function that makes a tool is none itself.
func chain(wrap WrapTool, t Tool, after ToolFunc) error {
	wrap(t)
	return after("done") // want tool
}
