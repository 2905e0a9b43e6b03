//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A cost is what a command and the processes that it started have used.
type cost struct {
	cpu, wall time.Duration
	peak      int64 // bytes, in the largest process
}

// A linter is a command whose exit status is 1 if it has findings.
type linter struct {
	args     []string
	cacheVar string // the variable that names its own cache folder
}

// measure runs l in dir, and returns its standard output too, even if it fails.
func (l linter) measure(ctx context.Context, dir, cache string, env ...string) (cost, []byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, l.args[0], l.args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(append(cmd.Environ(), l.cacheVar+"="+cache), env...)
	start := time.Now()
	err := cmd.Run()
	state := cmd.ProcessState
	if state == nil {
		return cost{}, nil, err
	}
	c := cost{state.UserTime() + state.SystemTime(), time.Since(start), peakBytes(state)}
	if err != nil && state.ExitCode() != 1 {
		return c, stdout.Bytes(), fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return c, stdout.Bytes(), nil
}

func peakBytes(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}

// median takes the median of each quantity; of an even number, the upper one.
func median(costs []cost) cost {
	middle := func(of func(cost) int64) int64 {
		values := make([]int64, len(costs))
		for i, c := range costs {
			values[i] = of(c)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	return cost{
		cpu:  time.Duration(middle(func(c cost) int64 { return int64(c.cpu) })),
		wall: time.Duration(middle(func(c cost) int64 { return int64(c.wall) })),
		peak: middle(func(c cost) int64 { return c.peak }),
	}
}

// goCommand returns the standard output of the go command, run in dir.
func goCommand(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return out, nil
}
