package model

import (
	"fmt"
	"slices"
)

// The effects that mean nothing without a certain operand. Rules rely on its being there.
var (
	needSubject = []Effect{
		Next, Done, DoneError, Lock, ReadLock, Unlock, Serve,
		Lookup, Search, Insert, Remove, Replace, Exchange, Decode, Format, Concat, KeepText,
		Open, Create, ReadFile, WriteFile, ListFolder, Rename, Write, Query, OpenStore, SettingsFile, SettingsFolder, SettingsName,
		Dup, Close, UseFD, UsePID, Seal, Freeze, Map, Command, Start, Spawn, Exec,
		Reply, Inject, PeekMemory, ReadAt, MapPut, MapDelete, Detach,
		Resolve, Dispatch, Middleware,
	}
	needKey  = []Effect{Lookup, Search, ContextPut, ContextGet, Input}
	needData = []Effect{
		Combine, ContextPut, Encode, JoinPath, Concat, Digest, Verify, WriteFile, Write, Record, Remote, Stage,
		Render, PutSetting, Default, Command, ReadOnly, Expose, Egress, Forward, MapPut, Relay, Middleware,
	}
	// These need data in a call, and none as a field.
	needDataInCall = []Effect{Route, Pass, Writable}
)

// checkOperands returns an error if the row lacks an operand that its effect needs.
func (r *Row) checkOperands() error {
	var missing string
	switch {
	case r.Subject.Kind == None && slices.Contains(needSubject, r.Effect):
		missing = "subject"
	case r.Key.Kind == None && slices.Contains(needKey, r.Effect):
		missing = "key"
	case len(r.Data) == 0 && slices.Contains(needData, r.Effect):
		missing = "data"
	default:
		return nil
	}
	return fmt.Errorf("the effect %s of %s needs an operand as its %s, such as %q", r.Effect, r.Symbols[0], missing, missing+": "+example[missing])
}

var example = map[string]string{"subject": "recv", "key": "arg0", "data": "[arg0]"}

// Fits reports whether a call with so many arguments, and perhaps a receiver, has the operands that the row's effect needs.
func (r *Row) Fits(hasReceiver bool, arguments int) bool {
	has := func(o Operand) bool {
		switch o.Kind {
		case Receiver:
			return hasReceiver
		case Argument, Rest:
			return o.Index < arguments
		}
		return false
	}
	switch {
	case !has(r.Subject) && slices.Contains(needSubject, r.Effect), !has(r.Key) && slices.Contains(needKey, r.Effect):
		return false
	case slices.Contains(needData, r.Effect), slices.Contains(needDataInCall, r.Effect):
		return slices.ContainsFunc(r.Data, has)
	}
	return true
}
