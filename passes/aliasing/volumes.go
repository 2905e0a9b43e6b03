package aliasing

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
)

// A volume is a mount as a container engine or a hypervisor is told of it. Each side may have several spellings.
type volume struct {
	sources, targets []string
	readOnly         bool
}

func (ms *mounts) addVolume(site *program.Value, v volume) {
	// A bare name is that of a named volume, or of a file system such as proc.
	sources := slices.DeleteFunc(slices.Clone(v.sources), func(source string) bool { return !strings.ContainsAny(source, "/.‹$") })
	if len(v.targets) > 1 {
		v.targets = nil // which goes with which is unknown
	}
	ms.add(mount{writable: !v.readOnly, site: site, how: "the writable volume", level: evidence.Certain}, sources, v.targets)
}

// parseVolumes reads mounts that are spelled SOURCE:TARGET[:OPTION,...] or KEY=VALUE,...
func parseVolumes(specs []string) (volumes []volume) {
	for _, spec := range specs {
		if len(split(spec, ':')) > 1 {
			volumes = append(volumes, parseVolume(spec))
			continue
		}
		p := properties{}
		p.add(split(spec, ','))
		volumes = append(volumes, p.volume())
	}
	return volumes
}

// addFolders adds mounts that are spelled SOURCE[:TARGET[:OPTION,...]].
func (ms *mounts) addFolders(site *program.Value, specs []string, readOnly bool) {
	for _, spec := range specs {
		v := parseVolume(spec)
		v.readOnly = v.readOnly || readOnly
		ms.addVolume(site, v)
	}
}

// addMasks adds places, spelled TARGET[:OPTIONS], where the tool sees nothing of the host's that it could change.
func (ms *mounts) addMasks(site *program.Value, specs []string, ordered bool) {
	for _, spec := range specs {
		ms.add(mount{site: site, ordered: ordered, isOneOf: len(specs) > 1}, split(spec, ':')[:1], nil)
	}
}

func parseVolume(spec string) volume {
	parts := split(spec, ':')
	v := volume{sources: parts[:1], targets: parts[1:min(2, len(parts))]}
	if len(parts) > 2 {
		v.readOnly = slices.ContainsFunc(split(parts[2], ','), meansReadOnly)
	}
	return v
}

// meansReadOnly reports whether an option keeps writes from the source. Podman's O sends them to an overlay.
func meansReadOnly(option string) bool {
	return slices.Contains([]string{"ro", "rro", "readonly", "O"}, option)
}

// split cuts a text at a separator, but not within its unknown parts.
func split(text string, separator rune) (parts []string) {
	start, depth := 0, 0
	for i, r := range text {
		switch {
		case r == '‹':
			depth++
		case r == '›':
			depth--
		case r == separator && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

// properties describe a volume or a device. They hold the values that each key may have.
type properties map[string][]string

// add adds texts of the form KEY=VALUE. A key alone is a flag that is set.
func (p properties) add(texts []string) {
	for _, text := range texts {
		key, value, hasValue := strings.Cut(text, "=")
		if !hasValue {
			value = "true"
		}
		p[key] = append(p[key], value)
	}
}

// volume reads the keys of Docker, Podman, Incus, QEMU and vfkit. The key path is Incus's target, and QEMU's source.
func (p properties) volume() volume {
	v := volume{
		sources: slices.Concat(p["source"], p["src"], p["sharedDir"]),
		targets: slices.Concat(p["target"], p["dst"], p["destination"], p["path"]),
	}
	if len(v.sources) == 0 {
		v.sources, v.targets = p["path"], nil
	}
	isUnset := func(value string) bool { return value != "true" && value != "on" && value != "1" }
	flags := slices.Concat(p["ro"], p["readonly"])
	v.readOnly = len(flags) > 0 && !slices.ContainsFunc(flags, isUnset)
	return v
}

// addDiskDevices adds the devices of Incus and LXD, which are plain maps such as {"type": "disk", "source": dir, "path": "/work"}.
func (ms *mounts) addDiskDevices(s *check.Subject) {
	for _, w := range s.Writes {
		update := w.At
		if !setsKey(w, "type") || !spells(w.Value, "disk") {
			continue
		}
		device := properties{}
		for _, entry := range update.Args[0].Users() {
			if entry.Op != ir.Update || entry.Args[1].Op != ir.Const {
				continue
			}
			key := entry.Args[1].Text()
			device[key] = append(device[key], textsOf(s, entry.Args[2])...)
		}
		if len(device["source"]) > 0 {
			ms.addVolume(update, device.volume())
		}
	}
}

// setsKey reports whether a write stores the value of a map's entry at a constant key.
func setsKey(w *valueflow.Write, key string) bool {
	return w.At.Op == ir.Update && w.Value == w.At.Args[2] && spells(w.At.Args[1], key)
}

func spells(v *program.Value, text string) bool { return v.Op == ir.Const && v.Text() == text }
