package aliasing

import (
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// A root is a directory that the program opens to the tool.
type root struct {
	dir      string
	writable bool
	site     *program.Value
	how      string
}

func (r *root) describe() string { return r.how + " " + valueflow.Readable(r.dir) }

// msBind is the flag of mount(2) for a bind mount.
const msBind = 0x1000

func findRoots(s *check.Subject) (roots []*root) {
	add := func(dirs []string, writable bool, site *program.Value, how string) {
		for _, dir := range dirs {
			if isSpecific(dir) {
				roots = append(roots, &root{absolute(dir), writable, site, how})
			}
		}
	}
	for _, child := range s.Children {
		for _, w := range child.Setting(model.Writable) {
			add(s.Texts(valueflow.Ref{Value: w.Value}), true, w.At, "the tool's working directory")
		}
	}
	for _, call := range s.Calls(model.Writable, model.ReadOnly) {
		row := s.Row(call, nil, model.Writable, model.ReadOnly)
		flags := s.Flags(valueflow.Ref{Value: call}, row)
		if flags.Value != nil && !s.MayHaveBits(flags, msBind) {
			continue
		}
		writable := row.Effect == model.Writable && (flags.Value == nil || !s.MayHaveBits(flags, row.Mask) && !isRemountedReadOnly(s, call, row))
		add(s.Words(valueflow.Ref{Value: call.Data(row)[0]}), writable, call, "the writable directory")
	}
	// Wrappers such as bwrap take their mounts as arguments.
	for _, w := range s.Writes {
		if w.At.Op == ir.Store && w.Value.Op == ir.Const && (w.Value.Text() == "--bind" || w.Value.Text() == "--ro-bind") {
			args, _ := s.Elements(w.Root)
			for i, arg := range args[:max(len(args)-1, 0)] {
				if arg == w.Value {
					add(s.Texts(valueflow.Ref{Value: args[i+1]}), arg.Text() == "--bind", w.At, "the writable bind mount")
				}
			}
		}
	}
	return roots
}

// isRemountedReadOnly reports whether a second call makes a bind mount read-only, as the kernel requires.
func isRemountedReadOnly(s *check.Subject, mount *program.Value, row *model.Row) bool {
	return slices.ContainsFunc(s.Calls(model.Writable), func(other *program.Value) bool {
		return other.Symbol == mount.Symbol && other.Func() == mount.Func() && s.MayHaveBits(s.Flags(valueflow.Ref{Value: other}, row), row.Mask) &&
			slices.Equal(s.Texts(valueflow.Ref{Value: other.Args[1]}), s.Texts(valueflow.Ref{Value: mount.Args[1]}))
	})
}

// isSpecific reports whether a text can be told from others: it is not empty, and has no nameless part.
func isSpecific(text string) bool { return text != "" && !strings.Contains(text, "‹…›") }

func absolute(file string) string {
	if !strings.HasPrefix(file, "/") && !strings.HasPrefix(file, "‹") {
		file = valueflow.WorkingDirectory + "/" + file
	}
	return path.Clean(file)
}

// nearestRoot returns the writable root that holds a file, unless a read-only one covers it more closely.
func nearestRoot(roots []*root, file string) *root {
	if file == "" {
		return nil
	}
	file = absolute(file)
	var nearest *root
	for _, r := range roots {
		holds := file == r.dir || strings.HasPrefix(file, strings.TrimSuffix(r.dir, "/")+"/")
		if holds && (nearest == nil || len(r.dir) > len(nearest.dir) || r.dir == nearest.dir && !r.writable && nearest.site.Op == ir.Store) {
			nearest = r
		}
	}
	if nearest == nil || !nearest.writable {
		return nil
	}
	return nearest
}
