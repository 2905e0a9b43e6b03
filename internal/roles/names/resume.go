package names

import (
	"strings"

	"github.com/policylint/policylint/internal/roles/names/internal/words"
)

var (
	barriers   = words.Of("drain barrier quiesce ack acknowledge acknowledged acknowledgement settle propagate propagated converge converged")
	signalling = words.Of("send new handle")
	awaiting   = words.Of("wait await sync")
	settled    = words.Of("applied idle worker generation epoch inflight flight version thread synced all")
	pausing    = words.Of("pause freeze suspend")
	resuming   = words.Of("resume thaw unfreeze unpause continue")
	replying   = words.Of("reply answer verdict response resp decision result allow resume proceed")
	grantees   = words.Of(`tool skill plugin extension ext guest agent sandbox box jail tenant session workload workspace container
		vm uid cgroup job principal owner`)
	identifiers = words.Of("id name")
)

// IsBarrier reports whether a function is named for waiting until new rules are in force, as "Drain" and "WaitApplied" are.
func IsBarrier(function string) bool {
	if awaiting.Starts(function) && settled.In(function) {
		return true
	}
	return barriers.In(function) && !signalling.Starts(function) && !strings.EqualFold(function, "ack")
}

// IsPausing reports whether a function is named for stopping a tool for a while.
func IsPausing(function string) bool { return pausing.Starts(function) }

// IsResuming reports whether a function is named for letting a tool go on.
func IsResuming(function string) bool { return resuming.Starts(function) }

// IsReplyChannel reports whether a channel is named for carrying the answer to a request.
func IsReplyChannel(name string) bool { return replying.In(name) }

// IsGrantee reports whether a name says which tool something is for.
func IsGrantee(name string) bool { return grantees.In(name) }

// IsIdentifier reports whether a name ends in "ID" or "Name".
func IsIdentifier(name string) bool { return identifiers.Ends(name) }

// IsGranted reports whether a name is that of a destination.
func IsGranted(name string) bool { return locating.In(name) }

var attributing = words.Of("granted attribute attributed attribution approved")

// IsAttribution reports whether a function is named for saying what was granted.
func IsAttribution(function string) bool { return attributing.In(function) }
