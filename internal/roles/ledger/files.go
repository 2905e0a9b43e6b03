package ledger

import (
	"go/token"
	"regexp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A file is where a writer may lead.
type file struct {
	origin   *valueflow.Step // the call that opens it, or the parameter by which an importer supplies it
	buffered bool
	typed    bool // it is known to be a file, and not just any writer
}

// The marks on the way from a writer to its file.
const (
	throughBuffer = 1 << iota
	throughFile
)

// mayBeFile reports whether a writer may lead to a file that the program opens or is given.
func (r *Finder) mayBeFile(writer valueflow.Ref) bool {
	t := writer.Value.Plain().Type
	if t.In(model.Connection, model.Memory) {
		return false
	}
	if t.IsBasic() {
		return true // a descriptor
	}
	return slices.ContainsFunc(r.PointsTo(writer), func(l *pointsto.Location) bool {
		site, _ := l.Object.Site.Source()
		if site.Op == ir.Param {
			return l.Type == nil || !l.Type.In(model.Connection, model.Memory)
		}
		if r.Row(site, nil, model.Open, model.Create) != nil {
			return true
		}
		return l.Type != nil && l.Type.In(model.File) && site.Op != ir.Global
	})
}

// filesBehind follows a writer to the files that it may write.
func (r *Finder) filesBehind(writer valueflow.Ref) []file {
	return r.files.Get(writer, func() (files []file) {
		if !r.mayBeFile(writer) {
			return nil
		}
		r.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(s *valueflow.Step) bool {
			if r.Row(s.Site(), nil, model.Buffer) != nil {
				s.Mark |= throughBuffer
			}
			if s.Value.Type.In(model.File) {
				s.Mark |= throughFile
			}
			isPart := s.Path != nil || s.Value.Mode&ir.Address != 0
			return isPart || !s.Value.Type.In(model.Connection, model.Memory)
		}, Origin: func(s *valueflow.Step) {
			files = append(files, file{s, s.Mark&throughBuffer != 0, s.Mark&throughFile != 0})
		}}, writer)
		return files
	})
}

// isSynchronous reports whether the flags of open(2) may make each write durable.
func (r *Finder) isSynchronous(flags valueflow.Ref) bool {
	return slices.ContainsFunc(r.SystemConstants("O_SYNC", "O_DSYNC"), func(mask int64) bool { return r.MayHaveBits(flags, mask) })
}

// classifyWrite judges a write by the file behind its writer. A file that the program opens says more than one that an importer may supply.
func (r *Finder) classifyWrite(op *Op, writer valueflow.Ref) {
	files := r.filesBehind(writer)
	op.files = sitesOf(files)
	for _, f := range files {
		site := f.origin.Site()
		row := r.Row(site, f.origin.Frame, model.Open, model.Create)
		if row == nil {
			continue
		}
		if op.Paths = r.Texts(f.origin.With(site.Operand(row.Subject))); !slices.ContainsFunc(op.Paths, isKernelPath) {
			op.Kind = kindOfWrite(f.buffered, r.isSynchronous(r.Flags(f.origin.Ref, row)))
			return
		}
	}
	if len(op.Paths) > 0 || slices.ContainsFunc(files, isConsole) {
		return
	}
	for _, f := range files {
		switch path := f.origin.Path; {
		case f.typed && f.isOpenedOutOfSight():
			op.Kind = kindOfWrite(f.buffered, false)
			return
		case f.origin.Value.Op != ir.Param:
		case f.typed:
			op.Kind = kindOfWrite(f.buffered, r.mayBeOpenedSynced(path, writer))
			return
		case !op.IsNamed, path == nil:
		case f.buffered, r.PlaceOf(r.Argument(writer).Value).Path != nil:
			op.Kind = kindOfWrite(f.buffered, true) // the implementation is out of sight
			return
		}
	}
}

// isOpenedOutOfSight reports whether a library's object, or a file system with no implementation in sight, opens the file itself.
func (f file) isOpenedOutOfSight() bool {
	return f.origin.Value.Op == ir.Alloc || isOwnDynamicCall(f.origin.Site())
}

// isConsole reports whether a file is one that a library holds in a variable, as os.Stdout is.
func isConsole(f file) bool {
	v := f.origin.Value
	return v.Op == ir.Global && v.Symbol.Pkg == nil
}

func sitesOf(files []file) (sites []*program.Value) {
	for _, f := range files {
		if site := f.origin.Site(); site.IsCall() {
			sites = append(sites, site)
		}
	}
	return sites
}

// mayBeOpenedSynced reports whether an importer may have opened a file with O_SYNC.
// It has not if it has no way to set the field, or if the program syncs that file.
func (r *Finder) mayBeOpenedSynced(path *valueflow.Path, writer valueflow.Ref) bool {
	if last := path.LastField(); last != nil && r.isNeverSet(last.Head) {
		return false
	}
	objects := r.PointsTo(writer)
	return !slices.ContainsFunc(r.Calls(model.Sync), func(sync *program.Value) bool {
		subject := sync.Operand(sync.Symbol.Row(model.Sync).Subject)
		if subject == nil {
			return false
		}
		return subject.Type.IsBasic() || r.PointsTo(valueflow.Ref{Value: subject}).Overlaps(objects)
	})
}

// isNeverSet reports whether neither the program nor an importer sets a field.
func (r *Finder) isNeverSet(field *program.Symbol) bool {
	return !token.IsExported(field.Base()) && len(r.WritesOf(field)) == 0
}

func kindOfWrite(buffered, synced bool) Kind {
	switch {
	case buffered && synced:
		return BuffersSynced
	case buffered:
		return Buffers
	case synced:
		return Stores
	}
	return WritesFile
}

var kernelPath = regexp.MustCompile(`^/(sys|proc|dev)/|cgroup\.freeze$`)

func isKernelPath(path string) bool { return kernelPath.MatchString(path) }

// Covers reports whether a Syncs operation may be of the file that a write has written.
func (op *Op) Covers(write *Op) bool {
	if len(op.files) == 0 {
		return true
	}
	if write.At.Value.Symbol.Row(model.WriteFile) != nil {
		return slices.ContainsFunc(write.Paths, func(path string) bool { return slices.Contains(op.Paths, path) })
	}
	return len(write.files) == 0 || slices.ContainsFunc(write.files, func(site *program.Value) bool { return slices.Contains(op.files, site) })
}
