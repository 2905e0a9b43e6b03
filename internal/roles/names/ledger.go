package names

import "github.com/policylint/policylint/internal/roles/names/internal/words"

var (
	ledgers     = words.Of("ledger journal record audit wal grant receipt persist")
	histories   = words.Of("history")
	recording   = words.Of("record append save store persist commit insert write put add")
	saving      = words.Of("save store commit append insert")
	loggers     = words.Of("log logger logging")
	logLevels   = words.Of("debug debugf info infof warn warnf warning error errorf log logf printf")
	otherDuties = words.Of(`log logf logger debug info warn warning print printf trace metric observe notify notifier announce alert
		emit publish broadcast send post validate validator check verify ask confirm prompt approve approver
		authorize review allow permit install installer apply enforce update set swap load reload program widen
		pause resume freeze thaw suspend drain barrier wait close stop start run handle serve dial get`)
)

// IsLedger reports whether a name speaks of kept records.
func IsLedger(name string) bool { return ledgers.In(name) || histories.In(name) }

// IsPlainlyLedger is IsLedger less a history, which may be that of anything, such as a chat.
func IsPlainlyLedger(name string) bool { return ledgers.In(name) }

// IsRecording reports whether a function is named for adding to a store.
func IsRecording(function string) bool { return recording.Starts(function) }

// IsSaving is IsRecording for the verbs that mean nothing else.
func IsSaving(function string) bool { return saving.Starts(function) }

// IsLedgerMethod reports whether a method of some owner is plainly named for keeping a record.
func IsLedgerMethod(owner, method string) bool {
	if ledgers.Starts(method) || histories.Starts(method) {
		return !IsEscalation(method)
	}
	if !recording.In(method) {
		return false
	}
	return IsLedger(owner) || IsLedger(method)
}

// IsOtherService reports whether a method of an interface is named for logging, notifying, validating, approving or installing.
func IsOtherService(typeName, method string) bool {
	if otherDuties.Starts(method) {
		return true
	}
	return otherDuties.Ends(typeName) && !recording.In(method)
}

// IsLogging reports whether a function of some package and type is named as a diagnostic logger's.
func IsLogging(pkg, owner, function string) bool {
	if loggers.Ends(function) {
		return !IsLedger(owner) && !IsLedger(function)
	}
	if !logLevels.Starts(function) {
		return false
	}
	return loggers.Ends(pkg) || loggers.Ends(owner)
}
