// Package reviewed keeps the reviewed inventory: the roles of a project, as its team has approved them.
//
// The file goes by symbol. An item that the analysis wrote has facts beside its symbol,
// such as what it reads or writes, and the code is held to those. An item without them was
// added by hand, and is declared as a directive would declare it.
package reviewed

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/text/textfile"
	"github.com/policylint/policylint/internal/text/yamlfile"
)

const version = 1

var limits = yamlfile.Limits{Size: 16 << 20, Values: 2_000_000}

// A File is a reviewed inventory.
type File struct {
	Version   int        `yaml:"version"`
	Programs  []string   `yaml:"programs,omitempty"` // the root packages that have roles
	Decisions []Decision `yaml:"decisions"`
	Policy    []Item     `yaml:"policy"`
	Writers   []Writer   `yaml:"writers"`
	Ledgers   []Item     `yaml:"ledgers,omitempty"` // only those that the team declares or rejects
	Tools     []Tool     `yaml:"tools"`

	Path string `yaml:"-"` // absolute
	Text []byte `yaml:"-"` // as it was read
}

// An Item is a symbol with what the team says of it.
type Item struct {
	Symbol   inventory.Symbol `yaml:"symbol"`
	Rejected bool             `yaml:"rejected,omitempty"`
	Declared bool             `yaml:"declared,omitempty"`
	Note     string           `yaml:"note,omitempty"`
}

// item gives generic code the Item within each kind of entry.
func (i Item) item() Item { return i }

type listed interface{ item() Item }

// isCorrection reports whether the team has overruled the analysis.
func (i Item) isCorrection() bool { return i.Rejected || i.Declared }

// A Decision is a function that allows or refuses.
type Decision struct {
	Item  `yaml:",inline"`
	Reads facts[inventory.Symbol] `yaml:"reads,omitempty"`
	Users []inventory.Symbol      `yaml:"used-by,omitempty"`
}

// A Writer is a function that may widen the policy while tools run.
type Writer struct {
	Item    `yaml:",inline"`
	Writes  facts[string]      `yaml:"writes,omitempty"`
	Ledgers []inventory.Symbol `yaml:"ledgers,omitempty"`
	Entries []Entry            `yaml:"entries,omitempty"`
}

// An Entry is a live entry point that leads to a writer.
type Entry struct {
	Item `yaml:",inline"`
	Ways facts[string] `yaml:"ways,omitempty"`
}

// A Tool is a place where a tool is called or started.
type Tool struct {
	Item `yaml:",inline"`
	Kind kind `yaml:"kind,omitempty"`
}

type kind inventory.ToolKind

// UnmarshalText refuses an unknown kind.
func (k *kind) UnmarshalText(text []byte) error {
	if !slices.Contains([]inventory.ToolKind{inventory.Extension, inventory.Child, inventory.Guest}, inventory.ToolKind(text)) {
		return fmt.Errorf("unknown kind %.80q; use extension, child or guest", text)
	}
	*k = kind(text)
	return nil
}

// facts is a list that is written even when it is empty, since its absence marks an item as the team's.
type facts[T ~string] []T

func (f facts[T]) IsZero() bool { return f == nil }

// Read reads the file at an absolute path. Errors call it name.
func Read(path, name string) (*File, error) {
	data, err := textfile.Read(path, limits.Size)
	if err != nil {
		return nil, fmt.Errorf("inventory: %w", err)
	}
	f, err := parse(name, data)
	if err != nil {
		return nil, err
	}
	f.Path = path
	return f, nil
}

// ErrEmpty says that a file holds no inventory yet.
var ErrEmpty = errors.New("the inventory is empty")

var versionLine = regexp.MustCompile(`(?m)^version: *([0-9]+)`)

func parse(name string, data []byte) (*File, error) {
	text, err := textfile.Normalize(data, limits.Size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fmt.Errorf("%s: %w", name, ErrEmpty)
	}
	// The version comes before the shape, which a later version may change.
	if match := versionLine.FindSubmatch(text); match != nil && string(match[1]) != fmt.Sprint(version) {
		return nil, fmt.Errorf("%s: version %.20s needs another policylint; this one reads version %d", name, match[1], version)
	}
	f := &File{Text: text}
	if err := yamlfile.DecodeWithin(limits, name, text, f); err != nil {
		return nil, err
	}
	if f.Version != version {
		return nil, fmt.Errorf(`%s: not an inventory: it must say "version: %d", as "policylint inventory -write" writes it`, name, version)
	}
	if err := f.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	f.markDeclared()
	return f, nil
}

func (f *File) validate() error {
	errs := []error{
		validate("decisions", f.Decisions), validate("policy", f.Policy), validate("writers", f.Writers),
		validate("ledgers", f.Ledgers), validate("tools", f.Tools),
	}
	for _, w := range f.Writers {
		errs = append(errs, validate("the entries of "+string(w.Symbol), w.Entries))
	}
	return errors.Join(errs...)
}

func validate[T listed](section string, list []T) error {
	seen := make(map[inventory.Symbol]bool)
	for n, entry := range list {
		symbol := entry.item().Symbol
		if symbol == "" {
			return fmt.Errorf("item %d of %s has no symbol", n+1, section)
		}
		if seen[symbol] {
			return fmt.Errorf("%s is listed twice in %s; keep one", symbol, section)
		}
		seen[symbol] = true
	}
	return nil
}

// markDeclared marks the items that have no facts, and so were added by hand.
func (f *File) markDeclared() {
	mark := func(i *Item, isBare bool) { i.Declared = !i.Rejected && (i.Declared || isBare) }
	inUse := make(map[inventory.Symbol]bool)
	for n, d := range f.Decisions {
		mark(&f.Decisions[n].Item, d.Reads == nil)
		for _, cell := range d.Reads {
			inUse[cell] = true
		}
	}
	for n, w := range f.Writers {
		mark(&f.Writers[n].Item, w.Writes == nil)
		for _, target := range w.Writes {
			inUse[inventory.Symbol(target)] = true
		}
		for m, e := range w.Entries {
			mark(&w.Entries[m].Item, e.Ways == nil)
		}
	}
	for n, cell := range f.Policy {
		mark(&f.Policy[n], !inUse[cell.Symbol])
	}
	for n := range f.Ledgers {
		mark(&f.Ledgers[n], true)
	}
	for n, t := range f.Tools {
		mark(&f.Tools[n].Item, t.Kind == "")
	}
}

// index returns the items of a list by symbol.
func index[T listed](list []T) map[inventory.Symbol]T {
	bySymbol := make(map[inventory.Symbol]T, len(list))
	for _, entry := range list {
		bySymbol[entry.item().Symbol] = entry
	}
	return bySymbol
}
