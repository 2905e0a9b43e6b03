package rule

import "github.com/policylint/policylint/internal/model"

// A Key is one sort of name that a tool can change.
type Key struct {
	Rule string // the id under which it is reported
	What string // completes "the key is ..."
}

// Keys has the sort of name that each source yields.
var Keys = map[model.Source]Key{
	model.FD:   {"key-fd", "a descriptor number"},
	model.PID:  {"key-pid", "a process id"},
	model.Cwd:  {"key-cwd", "a working directory"},
	model.Env:  {"key-env", "taken from an environment"},
	model.Name: {"key-name", "a process name or command line"},
}
