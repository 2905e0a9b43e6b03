// Package cli is the policylint command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/policylint/policylint/internal/report"
)

// A status is an exit status.
type status int

const (
	clean  status = 0
	found  status = 1
	failed status = 2
)

// Run carries out a command line, without the program's name, and returns the exit status.
func Run(args []string, stdout, stderr io.Writer) (code int) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	c := &console{stdout: stdout, stderr: stderr}
	defer func() {
		if p := recover(); p != nil {
			c.notef("internal error: %v", p)
			code = int(failed)
		}
	}()
	outcome, err := c.dispatch(ctx, args)
	switch {
	case err == nil:
		return int(outcome)
	case errors.Is(err, context.Canceled):
		c.notef("interrupted")
	default:
		c.notef("%v", err)
	}
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintln(stderr, `Run "policylint help" for usage.`)
	}
	return int(failed)
}

// A console is where a command writes: results to stdout, all else to stderr.
type console struct {
	stdout, stderr io.Writer
}

func (c *console) dispatch(ctx context.Context, args []string) (status, error) {
	opts, err := parse(args)
	if err != nil {
		return failed, err
	}
	switch opts.command {
	case "help":
		_, err = io.WriteString(c.stdout, usage)
	case "version":
		_, err = fmt.Fprintln(c.stdout, "policylint", version())
	case "rules":
		err = listRules(c.stdout)
	case "explain":
		err = explain(c.stdout, opts.args[0])
	default:
		return c.runSession(ctx, opts)
	}
	return clean, err
}

// runSession carries out a command that analyses packages.
func (c *console) runSession(ctx context.Context, opts *options) (status, error) {
	s, err := newSession(c, opts)
	switch {
	case err != nil:
		return failed, err
	case opts.write != "":
		return s.writeInventory(ctx)
	case opts.command == "why":
		return s.why(ctx)
	case opts.command == "inventory":
		return s.inventory(ctx)
	}
	return s.lint(ctx)
}

// notef writes a message to stderr. Its later lines are indented,
// so that quoted text cannot pass for a message of its own.
func (c *console) notef(format string, args ...any) {
	prefix := "policylint: "
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(c.stderr, prefix+report.Printable(line))
		prefix = "  | "
	}
}

func (c *console) colour() bool { return isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "" }

// isTerminal reports whether w understands escape sequences.
func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
