package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
)

// Flags of mount(2).
const (
	msReadOnly = 0x1
	msRemount  = 0x20
	msBind     = 0x1000
)

// findMounts returns the places in the file system that the program opens to a tool.
func findMounts(s *check.Subject) mounts {
	var ms mounts
	for _, call := range s.Calls(model.Writable, model.ReadOnly) {
		if runsOtherCode(s) {
			ms.addRule(s, call)
		}
	}
	for _, call := range s.Calls(model.Mount) {
		ms.addSystemCall(s, call)
	}
	for _, w := range s.Settings(model.Volumes) {
		ms.addSpecs(s, w)
	}
	for _, w := range s.Settings(model.MountSource) {
		ms.addStruct(s, w)
	}
	for _, w := range s.Settings(model.Writable) {
		ms.addGuestFolders(s, w)
	}
	launchers := s.Launchers()
	for _, option := range optionsOf(s) {
		if option.isForOwnSubcommand(s) {
			continue
		}
		first := len(ms)
		ms.addOption(s, option)
		if s.IsForDoubtfulContainer(s.PlaceOf(option.Store.Args[0]).Root) {
			for _, m := range ms[first:] {
				m.level = evidence.Doubtful
			}
		}
	}
	for _, child := range s.Children {
		ms.addLaunches(child)
	}
	ms.addDiskDevices(s)
	if slices.ContainsFunc(launchers, func(l *model.Launcher) bool { return l.Profile }) {
		ms.addProfiles(s)
	}
	// Where the program says what is writable, all else is taken not to be.
	isListed := slices.ContainsFunc(ms, func(m *mount) bool { return m.writable })
	for _, child := range s.Children {
		ms.addWorkingDirectory(s, child, !isListed)
	}
	ms.addToolRoots(s)
	return ms
}

// runsOtherCode reports whether anything but the program itself comes under the rules that it sets. A daemon may only restrict itself.
func runsOtherCode(s *check.Subject) bool {
	return !s.IsCommand() || s.Count(model.Exec, model.Start, model.Guest, model.RunGuest)+len(s.Boundaries)+len(s.BuiltIn) > 0
}

func textsOf(s *check.Subject, v *program.Value) []string { return s.Texts(valueflow.Ref{Value: v}) }

// addRule adds what a library's call, such as a Landlock rule, lets the tool do.
func (ms *mounts) addRule(s *check.Subject, call *program.Value) {
	row := s.Row(call, nil, model.Writable, model.ReadOnly)
	writable := row.Effect == model.Writable
	if flags := s.Flags(valueflow.Ref{Value: call}, row); flags.Value != nil && s.MayHaveBits(flags, row.Mask) {
		writable = !writable
	}
	// Rules that are chosen by their flags only add rights, so one for reading covers nothing.
	if !writable && row.Effect == model.ReadOnly && row.Mask != 0 {
		return
	}
	m := mount{writable: writable, site: call, how: "the writable directory", level: evidence.Certain}
	ms.add(m, s.Words(valueflow.Ref{Value: call.Data(row)[0]}), textsOf(s, call.Operand(row.Key)))
}

// addGuestFolders adds the keys of a field that maps the host's folders to a guest's. A field of another type is a child's working directory.
func (ms *mounts) addGuestFolders(s *check.Subject, w *valueflow.Write) {
	folders := valueflow.Ref{Value: w.Value}
	switch {
	case w.Value.Type.Kind == ir.Map:
		folders.Path = s.Prepend(program.Key, nil)
	case !w.Path.Has(program.Key):
		return
	}
	ms.add(mount{writable: true, site: w.At, how: "the writable directory", level: evidence.Certain}, s.Texts(folders), nil)
}

// addSystemCall adds a bind mount. The kernel ignores MS_RDONLY in the call that makes one: it takes a second call.
func (ms *mounts) addSystemCall(s *check.Subject, call *program.Value) {
	row := s.Row(call, nil, model.Mount)
	flags, source := s.Flags(valueflow.Ref{Value: call}, row), call.Operand(row.Subject)
	targets := textsOf(s, call.Operand(row.Key))
	m := mount{site: call, ordered: true, how: "the writable bind mount", level: evidence.Certain}
	makesReadOnly := int64(msRemount | msReadOnly)
	if source == nil {
		makesReadOnly = row.Mask // as for mount_setattr
	}
	switch {
	case s.MayHaveBits(flags, makesReadOnly):
		m.isRemount = true
		ms.add(m, targets, nil)
	case source != nil && s.MayHaveBits(flags, msBind) && !s.MayHaveBits(flags, msRemount):
		m.writable = true
		ms.add(m, textsOf(s, source), targets)
	}
}

// addWorkingDirectory adds the directory that a child starts in, which is the runtime's own unless it is set.
func (ms *mounts) addWorkingDirectory(s *check.Subject, child *tool.Child, mayInherit bool) {
	if child.Launcher != nil {
		return // the directory is the launcher's, and the tool sees only what is mounted
	}
	m := mount{writable: true, isFolder: true, how: "the tool's working directory", level: child.Level()}
	dirs := child.Setting(model.Writable)
	for _, w := range dirs {
		m.site = w.At
		ms.add(m, textsOf(s, w.Value), nil)
	}
	if len(dirs) == 0 && mayInherit {
		m.inherited, m.site, m.how = true, child.Start, "the directory that the tool inherits,"
		ms.add(m, []string{valueflow.WorkingDirectory}, nil)
	}
}
