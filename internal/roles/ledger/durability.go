package ledger

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// changesDatabase matches SQL that writes, after any comments and common table expressions.
var changesDatabase = regexp.MustCompile(`(?is)^(\s|--[^\n]*\n|/\*.*?\*/)*(with\b.*\b(insert|update|delete|merge)\b|(insert|update|replace|upsert|merge|call|delete)\b)`)

// mayWrite reports whether a statement may change the database. One that is out of sight does, unless the call is made for rows.
func mayWrite(call *program.Value, statements []string) bool {
	isForRows := call.Symbol.Row(model.Lookup) != nil || call.Symbol.Row(model.Restore) != nil
	return slices.ContainsFunc(statements, func(text string) bool {
		if isOutOfSight := strings.HasPrefix(strings.TrimSpace(text), "‹"); isOutOfSight {
			return !isForRows
		}
		return changesDatabase.MatchString(text)
	})
}

// classify says how far a modelled call takes a record. It leaves the kind unset for one that keeps nothing.
func (r *Finder) classify(op *Op, row *model.Row) {
	v := op.At.Value
	subject := op.At.With(v.Operand(row.Subject))
	switch row.Effect {
	case model.Record:
		r.classifyStatement(op)
	case model.SaveSettings:
		op.Kind = Stores
	case model.Query:
		if mayWrite(v, r.Texts(subject)) {
			r.classifyStatement(op)
			op.IsNamed = true
		}
	case model.Remote:
		if op.IsNamed {
			op.Kind = Stores
		}
	case model.Stage:
		op.Kind, op.IsNamed = Stages, true
	case model.Commit:
		op.Kind = Commits
	case model.Flush:
		op.Kind = Flushes
	case model.Sync:
		if op.Kind = Syncs; subject.Value != nil {
			op.files, op.Paths = sitesOf(r.filesBehind(subject)), r.Texts(subject)
		}
	case model.WriteFile:
		if op.Paths = r.Texts(subject); !slices.ContainsFunc(op.Paths, isKernelPath) {
			op.Kind = kindOfWrite(false, v.Symbol.Row(model.Sync) != nil)
		}
	case model.Write:
		r.classifyWrite(op, subject)
	}
}

// classifyStatement tells a statement that runs in a transaction or a batch from one that commits by itself.
func (r *Finder) classifyStatement(op *Op) {
	op.Kind = Stores
	if len(op.At.Value.Args) == 0 {
		return
	}
	// Code that runs in a transaction only if its object holds one, as sqlc's does, is judged by where that object is made.
	isOptional := slices.ContainsFunc(op.At.Value.Block.AllControls(), testsForTransaction)
	isOpen := func(s *valueflow.Step) bool {
		isHeld := s.Path != nil || r.PlaceOf(s.Value).Path != nil
		if isOptional && isHeld {
			return false
		}
		return r.isTransaction(s)
	}
	if open := r.Find(toHandle, op.At.Arg(0), isOpen); open != nil {
		op.Kind, op.IsBatched = Stages, open.Value.Type.In(model.Batch)
	}
}

func testsForTransaction(edge program.Edge) bool {
	test := edge.From.Condition()
	return test.Op == ir.Binary && test.Args[0].Type.In(model.Transaction) && test.Args[1].IsZero()
}

func (r *Finder) isTransaction(s *valueflow.Step) bool {
	v := s.Value
	if v.Type.In(model.Transaction, model.Batch) || r.Row(s.Site(), nil, model.Begin) != nil {
		return true
	}
	return v.Op == ir.Param && slices.ContainsFunc(v.Func().Callers, func(call *program.Value) bool {
		return call.IsOpaque() && r.Row(call, nil, model.Commit) != nil
	})
}

// toHandle follows a statement, a row or a bucket to the handle of its database, also through the fields that hold them.
var toHandle = valueflow.Query{Derive: true, Visit: func(s *valueflow.Step) bool {
	isInField := s.Path != nil || s.Value.Op == ir.Field
	return isInField || s.IsOutput() || mayBeHandle(s.Value.Type)
}}

func mayBeHandle(t *program.Type) bool { return t.IsLibrary() || t.Kind == ir.Interface }

// databasesOf returns the library objects that a call on a database works through.
func (r *Finder) databasesOf(call valueflow.Ref) (objects pointsto.Set) {
	if len(call.Value.Args) == 0 {
		return nil
	}
	q := valueflow.Query{Derive: true, Ascend: true}
	q.Visit = func(s *valueflow.Step) bool {
		if s.Path != nil || !mayBeHandle(s.Value.Type) {
			return false
		}
		objects = append(objects, r.PointsTo(s.Ref)...)
		return true
	}
	handle := call.Value.Args[0]
	if row := r.Row(call.Value, nil, model.Restore); row != nil {
		handle = cmp.Or(call.Value.Operand(row.Subject), handle)
	}
	r.Slice(q, call.With(handle))
	return pointsto.Union(objects)
}

// SkipsSync reports whether the program turns syncing off for the database that an operation commits to.
func (r *Finder) SkipsSync(commit *Op) bool {
	return slices.ContainsFunc(r.Settings(model.NoSync), func(w *valueflow.Write) bool {
		if w.Value == nil || w.Value.Op != ir.Const || w.Value.IsZero() {
			return false
		}
		isSet := func(l *pointsto.Location) bool {
			return slices.ContainsFunc(r.Written(w, nil), func(field *pointsto.Location) bool { return field.Parent == l })
		}
		// The setting is made on the database, or on the options that it is opened with.
		return slices.ContainsFunc(r.databasesOf(commit.At), func(db *pointsto.Location) bool {
			open, _ := db.Object.Site.Source()
			return isSet(db) || slices.ContainsFunc(open.Args, func(arg *program.Value) bool {
				return slices.ContainsFunc(r.PointsTo(valueflow.Ref{Value: arg}), isSet)
			})
		})
	})
}
