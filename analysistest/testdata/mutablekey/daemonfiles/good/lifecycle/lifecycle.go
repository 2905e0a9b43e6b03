package lifecycle

import (
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
)

func Running(file string) bool {
	b, err := os.ReadFile(file)
	if err != nil {
		return false
	}
	pid, err := strconv.Atoi(strings.TrimSpace(string(b)))
	return err == nil && pid > 1 && syscall.Kill(pid, 0) == nil
}

func Record(file string, pid int) error {
	return os.WriteFile(file, []byte(strconv.Itoa(pid)), 0o644)
}

func Relay(pid int) {
	ch := make(chan os.Signal, 1)
	signal.Notify(ch, syscall.SIGTERM, syscall.SIGHUP)
	for s := range ch {
		syscall.Kill(pid, s.(syscall.Signal))
	}
}
