package names

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names/internal/words"
)

var (
	pidWords        = words.Of("pid tid ppid tgid pgid")
	descriptorWords = words.Of("fd sockfd fileno descriptor pidfd")
	directoryWords  = words.Of("cwd pwd wd")
	envWords        = words.Of("env environ environment")
	commandWords    = words.Of("argv cmdline comm")
	argumentWords   = words.Of("arg args command commands")
	messageWords    = words.Of("request req message msg hello handshake claim query arg param input call")
	subjectWords    = words.Of("host hostname domain addr address dest destination dst ip url endpoint target port syscall")
)

// Number returns model.PID or model.FD if an integer is called one, and otherwise "".
func Number(name string) model.Source {
	switch {
	case descriptorWords.Ends(name):
		return model.FD
	case pidWords.Ends(name):
		return model.PID
	}
	return ""
}

// Claim returns what a part of a request says of its sender, going by its name, or "".
func Claim(name string, isList bool) model.Source {
	switch {
	case descriptorWords.In(name):
		return model.FD
	case pidWords.In(name):
		return model.PID
	case directoryWords.In(name), spells(name, "workdir", "workingdir"):
		return model.Cwd
	case envWords.In(name):
		return model.Env
	case commandWords.In(name), spells(name, "cmdline", "commandline", "procname", "processname"):
		return model.Name
	case isList && argumentWords.Starts(name):
		return model.Name
	}
	return ""
}

// spells reports whether the words of a name, run together, hold one of the phrases.
func spells(name string, phrases ...string) bool {
	joined := strings.Join(words.Split(name), "")
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(joined, phrase) })
}

// IsStartTime reports whether an integer is called the time at which a process started.
func IsStartTime(name string) bool { return spells(name, "starttime") }

// IsMessage reports whether a type is named as something that a peer sends.
func IsMessage(name string) bool { return messageWords.Ends(name) }

// IsAskedFor reports whether a field of a message is named as a destination or a system call.
func IsAskedFor(name string) bool { return subjectWords.In(name) }
