package aliasing

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/tool"
)

// addLaunches adds the mounts that the script of a child spells, as in sh -c "bwrap --bind DIR DIR ...".
func (ms *mounts) addLaunches(child *tool.Child) {
	var all mounts
	for _, l := range child.Launches {
		for i, word := range l.Words {
			if word == "--" {
				break
			}
			for _, m := range mountsOfWord(child.Start, l, i) {
				m.rank = i
				all = append(all, m)
			}
		}
	}
	// A mount that is read-only in only some spellings of the script protects nothing.
	for _, m := range all {
		isTwin := func(other *mount) bool { return other.writable && other.target == m.target && other.rank == m.rank }
		if m.writable || !slices.ContainsFunc(all, isTwin) {
			*ms = append(*ms, m)
		}
	}
}

// mountsOfWord returns the mounts that word number i of a command makes, if it is an option.
func mountsOfWord(site *program.Value, launch tool.Launch, i int) (ms mounts) {
	name, value, isJoined := strings.Cut(launch.Words[i], "=")
	operands := launch.Words[i+1:]
	if isJoined {
		operands = []string{value}
	}
	l := launch.Launcher
	switch isWritable := slices.Contains(l.Writable, name); {
	case len(operands) == 0:
	case slices.Contains(l.Volumes, name):
		ms.addVolume(site, parseVolumes(operands[:1])[0])
	case slices.Contains(l.Folders, name), slices.Contains(l.Covers, name):
		ms.addFolders(site, operands[:1], slices.Contains(l.Covers, name))
	case slices.Contains(l.Masks, name):
		ms.addMasks(site, operands[:1], len(l.Writable) > 0)
	case len(operands) < 2:
	case isWritable, slices.Contains(l.ReadOnly, name):
		m := mount{writable: isWritable, ordered: true, site: site, how: "the writable bind mount", level: evidence.Certain}
		ms.add(m, operands[:1], operands[1:2])
	}
	return ms
}
