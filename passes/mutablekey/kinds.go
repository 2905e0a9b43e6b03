package mutablekey

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

// A kind is one sort of mutable name, and the rule that reports it.
type kind struct {
	rule     string
	what     string // completes "key is ..."
	why      string
	source   model.Source // the tool's own
	own      model.Source // the runtime's, which counts only when read while deciding
	names    words.Set    // what such a field or parameter is called
	phrases  []string     // the same, where that takes two words, which are here run together
	lists    words.Set    // how the name of a list of them starts
	procFile []string     // the files under /proc/PID that give it
	isNumber bool
	remedy   string // for the tool's own; see remedyFor
}

const bySocket = "Key the rules by what the tool cannot change: the Uid from unix.GetsockoptUcred, with a uid for each tool; its cgroup id, which is the inode of its cgroup directory from unix.Stat; or a token from crypto/rand.Text that is given to the tool when it starts."

var (
	keyFD = &kind{
		rule: "key-fd", what: "a descriptor number", why: "dup2 and close rebind it to another socket",
		source: model.FD, names: words.FD, isNumber: true,
		remedy: "Key by the socket itself: unix.GetsockoptUint64(fd, unix.SOL_SOCKET, unix.SO_COOKIE), the inode from unix.Fstat, or the *os.File or net.Conn.",
	}
	keyPID = &kind{
		rule: "key-pid", what: "a process id", why: "fork changes it and the kernel reuses it",
		source: model.PID, names: words.PID, isNumber: true,
		remedy: "Key by the inode of a pidfd (unix.PidfdOpen or SO_PEERPIDFD, then unix.Fstat), by cgroup id (the inode of the cgroup directory, from unix.Stat), or by the Uid from unix.GetsockoptUcred.",
	}
	keyCwd = &kind{
		rule: "key-cwd", what: "a working directory", why: "chdir changes it",
		source: model.Cwd, own: model.OwnCwd, names: words.Of("cwd pwd workdir wd"), phrases: []string{"workdir", "workingdir"},
		procFile: []string{"cwd", "root"}, remedy: bySocket,
	}
	keyEnv = &kind{
		rule: "key-env", what: "taken from an environment", why: "a process can rewrite its own",
		source: model.Env, own: model.OwnEnv, names: words.Of("env environ environment"), procFile: []string{"environ"}, remedy: bySocket,
	}
	keyName = &kind{
		rule: "key-name", what: "a process name or command line", why: "a process sets its own",
		source: model.Name, own: model.OwnName, names: words.Of("argv cmdline comm commandline procname"), phrases: []string{"processname"},
		lists: words.Of("arg args command commands"), procFile: []string{"comm", "cmdline"}, remedy: bySocket,
	}

	kinds = []*kind{keyFD, keyPID, keyCwd, keyEnv, keyName}
)

// isCalled reports whether a field or parameter of a request is named for the kind.
func (k *kind) isCalled(name string, isList bool) bool {
	joined := strings.Join(words.Split(name), "")
	return k.names.In(name) || k.names[joined] || isList && k.lists.Starts(name) ||
		slices.ContainsFunc(k.phrases, func(phrase string) bool { return strings.Contains(joined, phrase) })
}

// remedyFor names the stable identity that fits where the key came from.
func remedyFor(o *origin, inKernel bool) string {
	switch {
	case o.isOwn:
		return "Read it once at set-up, before any tool runs, keep it in a field, and decide by that field."
	case inKernel && o.kind == keyFD:
		return "Key the map by the socket cookie: bpf_get_socket_cookie in the program, and SO_COOKIE from unix.GetsockoptUint64 here."
	case inKernel:
		return "Key the map by cgroup id: bpf_get_current_cgroup_id in the program, and here the inode of the tool's cgroup directory from unix.Stat."
	case o.isClaimed:
		return "Do not take the request's word for who sent it. " + bySocket
	}
	return o.kind.remedy
}
