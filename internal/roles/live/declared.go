package live

import "github.com/policylint/policylint/internal/roles/evidence"

// findDeclared adds the functions that the user declares to be entry points.
func (r *Liveness) findDeclared() {
	for _, fn := range r.Funcs {
		if !r.declared.Gives("entry", fn.Symbol) || fn.Parent != nil || fn.Pos().Line == 0 {
			continue
		}
		if !r.IsEntry(fn) {
			r.add(&Entry{Func: fn})
		}
		for _, e := range r.entriesOf[fn] {
			e.Evidence.Add(evidence.Declared, "it is declared an entry point")
		}
	}
}
