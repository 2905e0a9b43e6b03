package mutablekey

import (
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule"
)

// The labels that flow from sources to keys.
const (
	isFD valueflow.Label = 1 << iota
	isPID
	isCwd
	isEnv
	isName

	isOwnPID        // the runtime's
	isReaped        // a pid that wait reports
	isStartTime     // of a process, by the kernel's clock
	isToolMemory    // what an intercepted call points to
	isFirstArgument // of an intercepted call, which may or may not be a descriptor

	isNumber  = isFD | isPID
	isText    = isCwd | isEnv | isName
	isMutable = isNumber | isText
)

// A kind is one sort of mutable name, and the rule that reports it.
type kind struct {
	rule.Key
	label  valueflow.Label
	why    string
	remedy string // for the tool's own; see remedyFor
}

const bySocket = "Key the rules by what the tool cannot change: the Uid from unix.GetsockoptUcred, with a uid for each tool; its cgroup id, which is the inode of its cgroup v2 directory from unix.Stat; or a token from crypto/rand.Text that is given to the tool when it starts."

var (
	keyFD = &kind{
		Key: rule.Keys[model.FD], label: isFD, why: "dup2 and close rebind it to another socket",
		remedy: "Key by the socket itself: unix.GetsockoptUint64(fd, unix.SOL_SOCKET, unix.SO_COOKIE) or, for a connection of your own, the *os.File or net.Conn.",
	}
	keyPID = &kind{
		Key: rule.Keys[model.PID], label: isPID, why: "fork changes it and the kernel reuses it",
		remedy: "Key by cgroup id (the inode of the tool's cgroup v2 directory, from unix.Stat), or by the Uid from unix.GetsockoptUcred, with a uid for each tool. The inode of a pidfd tells processes apart only from Linux 6.9; before that, all share one.",
	}
	keyCwd = &kind{
		Key: rule.Keys[model.Cwd], label: isCwd, why: "chdir changes it",
		remedy: bySocket,
	}
	keyEnv = &kind{
		Key: rule.Keys[model.Env], label: isEnv, why: "a process can rewrite its own",
		remedy: bySocket,
	}
	keyName = &kind{
		Key: rule.Keys[model.Name], label: isName, why: "a process sets its own",
		remedy: bySocket,
	}

	kinds = []*kind{keyFD, keyPID, keyCwd, keyEnv, keyName}
)

// labelOf gives the label of each source in the models that has one.
var labelOf = map[model.Source]valueflow.Label{
	model.FD: isFD, model.PID: isPID, model.Cwd: isCwd, model.Env: isEnv, model.Name: isName,
	model.OwnCwd: isCwd, model.OwnEnv: isEnv,
	model.OwnPID: isOwnPID, model.Reaped: isReaped, model.StartTime: isStartTime,
}

// kindOf returns the first kind among the labels, or nil.
func kindOf(label valueflow.Label) *kind {
	for _, k := range kinds {
		if label&k.label != 0 {
			return k
		}
	}
	return nil
}

// remedyFor names the stable identity that fits where the key came from.
func remedyFor(o *origin, inKernel bool) string {
	switch {
	case o.isOwn:
		return "Read it once at set-up, before any tool runs, keep it in a field, and decide by that field."
	case inKernel && o.kind == keyFD:
		return "Key the map by the socket cookie: bpf_get_socket_cookie in the program, and SO_COOKIE from unix.GetsockoptUint64 here."
	case inKernel:
		return "Key the map by cgroup id: bpf_get_current_cgroup_id in the program, and here the inode of the tool's cgroup v2 directory from unix.Stat."
	case o.isClaimed:
		return "Do not take the request's word for who sent it. " + bySocket
	}
	return o.kind.remedy
}
