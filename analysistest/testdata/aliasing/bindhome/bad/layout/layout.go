package layout

import (
	"path/filepath"
)

type Dirs struct{ Root string }

func (d Dirs) Home() string { return filepath.Join(d.Root, "home") }

func (d Dirs) Blocklist() string { return filepath.Join(d.Home(), ".config", "blocked-hosts") }
