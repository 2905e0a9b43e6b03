package reviewed

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/text/textfile"
	"github.com/policylint/policylint/internal/text/yamlfile"
)

const header = `The reviewed inventory of this project, for "policylint -inventory FILE".
"policylint inventory -write FILE" updates it, and keeps comments and corrections:
  an item that is wrong:    add "rejected: true"
  an item that is missing:  add "- symbol: import/path.Name"
  a remark:                 add "note: ..."`

// New returns an inventory that lists nothing.
func New(path string) *File { return &File{Version: version, Path: path} }

// CheckTarget refuses a name that holds anything but an inventory, or is a package pattern.
func CheckTarget(name string) error {
	return textfile.Kind{Name: "an inventory", Limit: limits.Size, Is: isInventory}.CheckTarget(name)
}

// isInventory also accepts one with a mistake in it, which Read then names.
func isInventory(text []byte) bool {
	_, err := parse("", text)
	return err == nil || sections.Match(text)
}

// Updated returns the inventory of the code as it is, with the corrections, notes and comments of f.
// It also returns the items with a correction or a note for which there is no place any more.
func (f *File) Updated(s Survey) (updated *File, dropped []Item, err error) {
	u := &update{comparison: f.compare(s)}
	now := s.file()
	// A decision that has been emptied is there only because it was listed.
	listed, all := index(f.Decisions), slices.Clone(now.Decisions)
	now.Decisions = slices.DeleteFunc(now.Decisions, func(d Decision) bool {
		return len(listed[d.Symbol].Reads) > 0 && !readsPolicy(d, all)
	})
	now.Decisions = merge(u, f.Decisions, now.Decisions, func(d *Decision) *Item { return &d.Item })
	now.Policy = merge(u, f.Policy, now.Policy, func(i *Item) *Item { return i })
	now.Ledgers = merge(u, f.Ledgers, nil, func(i *Item) *Item { return i })
	now.Tools = merge(u, f.Tools, now.Tools, func(t *Tool) *Item { return &t.Item })
	now.Writers = u.mergeWriters(f.Writers, now.Writers)

	text, err := yamlfile.Encode(now, header, f.Text)
	if err != nil {
		return nil, nil, err
	}
	if updated, err = parse("the new inventory", text); err != nil {
		return nil, nil, fmt.Errorf("it could not be read back: %w", err)
	}
	updated.Path = f.Path
	return updated, u.dropped, nil
}

// Write replaces the file atomically.
func (f *File) Write() error { return textfile.Replace(f.Path, f.Text) }

type update struct {
	*comparison
	dropped []Item
}

// merge gives the entries of now what the team has said of them, and adds the corrections that now lacks.
func merge[T listed](u *update, old, now []T, item func(*T) *Item) []T {
	left := index(old)
	for n := range now {
		i := item(&now[n])
		if before, ok := left[u.listed(i.Symbol)]; ok {
			said := before.item()
			delete(left, said.Symbol)
			said.Symbol = i.Symbol
			*i = said
		}
	}
	for _, entry := range old {
		i := entry.item()
		switch _, isLeft := left[i.Symbol]; {
		case !isLeft:
		case i.isCorrection() && !u.isGone(i.Symbol):
			now = append(now, entry)
		case i.isCorrection() || i.Note != "":
			u.dropped = append(u.dropped, i)
		}
	}
	slices.SortFunc(now, func(a, b T) int { return cmp.Compare(a.item().Symbol, b.item().Symbol) })
	return now
}

func (u *update) mergeWriters(old, now []Writer) []Writer {
	for _, way := range u.Ways {
		if w, ok := u.owner(way); ok && u.found[w.Symbol].Symbol == "" {
			u.moves[way.Writer.Symbol] = w.Symbol // its notes follow the write into the helper
		}
	}
	moved := u.targets()
	for _, w := range old {
		_, isFound := u.found[w.Symbol]
		isCorrected := w.isCorrection() || slices.ContainsFunc(w.Entries, Entry.isCorrection)
		switch {
		case isFound || moved[w.Symbol]:
		case isCorrected && !u.isGone(w.Symbol):
			w.Entries, w.Ledgers = nil, nil
			now = append(now, w)
		default:
			merge(u, w.Entries, nil, entryItem)
		}
	}
	for n, w := range now {
		now[n].Entries = merge(u, u.writers[u.listed(w.Symbol)].Entries, w.Entries, entryItem)
	}
	return merge(u, old, now, func(w *Writer) *Item { return &w.Item })
}

func entryItem(e *Entry) *Item { return &e.Item }

// String says what the team has said of an item.
func (i Item) String() string {
	text := string(i.Symbol)
	if i.Rejected {
		text += ", rejected"
	} else if i.Declared {
		text += ", declared"
	}
	if i.Note != "" {
		text += fmt.Sprintf(", with the note %q", i.Note)
	}
	return text
}

// Judges reports whether the roles of the program with a root package can be held against the file.
// A part of a program may show roles that the whole does not have.
func (f *File) Judges(root string) bool { return slices.Contains(f.Programs, root) }

// Line returns the number of the first line of text that names a symbol, or 1.
func Line(text []byte, symbol inventory.Symbol) int {
	number := 0
	for line := range bytes.Lines(text) {
		words := strings.FieldsFunc(string(inventory.Plain(string(line))), func(r rune) bool { return strings.ContainsRune(" \t\r\n,[]{}\"'", r) })
		if number++; slices.Contains(words, string(symbol)) {
			return number
		}
	}
	return 1
}

var sections = regexp.MustCompile(`(?m)^(decisions|writers):`)
