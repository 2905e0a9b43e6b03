package model

import (
	"slices"

	"github.com/policylint/policylint/internal/text/suggest"
)

// An Effect is what a call does, in terms of its row's operands.
type Effect string

// Control and diagnostics.
const (
	Exit      Effect = "exit"       // never returns
	Log       Effect = "log"        // diagnostic output, which is no record
	Wait      Effect = "wait"       // blocks for the next event; a loop around it is live
	Sleep     Effect = "sleep"      // lets time pass; a loop around it is live unless it is a retry
	Next      Effect = "next"       // reads the next message from subject, which waits unless that is a file
	Fail      Effect = "fail"       // returns an error that is not nil
	Done      Effect = "done"       // returns a channel that is closed once the context subject is done
	DoneError Effect = "done-error" // returns nil until then, and an error from then on
	Combine   Effect = "combine"    // returns nil only if all the errors in data are nil
	Lock      Effect = "lock"       // takes the lock subject
	ReadLock  Effect = "read-lock"  // takes it for reading
	Unlock    Effect = "unlock"     // releases it
	Join      Effect = "join"       // waits for goroutines
	Serve     Effect = "serve"      // makes the exported methods of subject callable from outside
)

// Containers and text.
const (
	Lookup       Effect = "lookup"       // reads the entry of subject at key
	Search       Effect = "search"       // looks for key in subject
	Insert       Effect = "insert"       // adds data to subject, at key if given
	Remove       Effect = "remove"       // takes entries out of subject
	Replace      Effect = "replace"      // makes data the content of subject
	Exchange     Effect = "exchange"     // replaces it only if it is unchanged
	Filter       Effect = "filter"       // returns some of subject's entries
	Flatten      Effect = "flatten"      // its flows come from a list of lists
	ContextPut   Effect = "context-put"  // returns a context that holds data at key
	ContextGet   Effect = "context-get"  // returns what a context holds at key
	Decode       Effect = "decode"       // fills subject with new memory, parsed from data
	Encode       Effect = "encode"       // serializes data
	Input        Effect = "input"        // returns the part of a request that key names
	Format       Effect = "format"       // fills the verbs of subject with data
	Render       Effect = "render"       // fills a text/template with data
	JoinPath     Effect = "join-path"    // joins data with slashes
	Concat       Effect = "concat"       // joins the elements of subject with data
	KeepText     Effect = "keep-text"    // returns subject, tidied, with the same meaning
	Canonicalize Effect = "canonicalize" // returns another spelling of a host or path
	Convert      Effect = "convert"      // gives its arguments back in another form; said of "*", it holds for the whole package
	Relocate     Effect = "relocate"     // returns a path that may name another place
	Digest       Effect = "digest"       // hashes data
	Verify       Effect = "verify"       // checks a signature on data
)

// Files and stores.
const (
	Open       Effect = "open"        // opens the path subject
	Create     Effect = "create"      // opens it for writing
	ReadFile   Effect = "read-file"   // reads the file at the path subject
	WriteFile  Effect = "write-file"  // writes data there, without a sync
	ListFolder Effect = "list-folder" // returns the names in the folder subject, or those that match it
	Rename     Effect = "rename"      // moves a file to the path subject
	Write      Effect = "write"       // writes data to the writer subject
	Buffer     Effect = "buffer"      // returns a writer that holds data back
	Flush      Effect = "flush"       // empties that buffer
	Sync       Effect = "sync"        // makes earlier writes durable
	Record     Effect = "record"      // stores data durably once it returns nil
	Remote     Effect = "remote"      // sends data to a service, which may keep it
	Query      Effect = "query"       // the same, if the SQL text subject changes the database
	Stage      Effect = "stage"       // adds data to an open transaction
	Commit     Effect = "commit"      // commits one, after running any callback
	NoSync     Effect = "no-sync"     // a field that makes commits volatile
	Restore    Effect = "restore"     // reads from a durable store
	OpenStore  Effect = "open-store"  // opens a database in the file subject, if the driver that data may name is SQLite
	Begin      Effect = "begin"       // returns an open transaction, though not of a type of its own
	ErrorOf    Effect = "error-of"    // a field or call that gives the error held in the outcome subject, or else in its receiver
)

// Loaders of settings. Each works on its receiver or, without one, on its package's own loader.
const (
	SettingsFile   Effect = "settings-file"   // names the file subject for the loader
	SettingsFolder Effect = "settings-folder" // lets it search the folder subject
	SettingsName   Effect = "settings-name"   // names the file that it searches for
	LoadSettings   Effect = "load-settings"   // reads that file
	Setting        Effect = "setting"         // gives some of what was read
	PutSetting     Effect = "put-setting"     // sets one to data, in memory
	SaveSettings   Effect = "save-settings"   // stores them all durably, once it returns nil
	Default        Effect = "default"         // gives the text that subject, or else the result, points to the value data unless the user sets it
)

// Descriptors and mappings.
const (
	Memfd     Effect = "memfd"      // makes an anonymous file
	Dup       Effect = "dup"        // duplicates the descriptor subject
	Close     Effect = "close"      // closes subject, or marks it close-on-exec
	CloseAll  Effect = "close-all"  // does so to a range of descriptors, which is taken to hold all but the standard ones
	UseFD     Effect = "use-fd"     // takes subject as a descriptor of the tool
	UsePID    Effect = "use-pid"    // takes subject as a process id
	Seal      Effect = "seal"       // adds the seals flags to subject
	Freeze    Effect = "freeze"     // forbids changes to a BPF map, or to a script's table
	Map       Effect = "map"        // maps the descriptor subject; mask is the flag for an anonymous mapping
	MapShared Effect = "map-shared" // attaches memory that other processes can attach
	Pass      Effect = "pass"       // gives the descriptors in data, or in this field, to another process
)

// Tools.
const (
	Command       Effect = "command"        // prepares the program subject with the arguments data
	Start         Effect = "start"          // starts the prepared command subject
	Spawn         Effect = "spawn"          // starts the program subject at once
	Exec          Effect = "exec"           // replaces this process
	Isolate       Effect = "isolate"        // a field or call that confines a child
	Environment   Effect = "environment"    // a field that is a child's environment
	Writable      Effect = "writable"       // lets the tool write under the directories in data, or in this field
	ReadOnly      Effect = "read-only"      // lets it only read there
	Guest         Effect = "guest"          // loads or runs guest code
	Program       Effect = "program"        // a field that is a child's program, or its arguments
	Mount         Effect = "mount"          // mounts subject at key, by the flags of mount(2); without a subject, mask makes key read-only
	Volumes       Effect = "volumes"        // a field that lists mounts as SOURCE:TARGET[:OPTIONS]
	MountSource   Effect = "mount-source"   // a field that is the host's side of a mount
	MountTarget   Effect = "mount-target"   // a field that is the tool's side
	MountOptions  Effect = "mount-options"  // a field that may make it read-only; with a mask, the right to write
	Network       Effect = "network"        // a field that sets a sandbox's network or its privileges
	HoldsCommand  Effect = "holds-command"  // a field for the command that a start runs
	RunGuest      Effect = "run-guest"      // runs guest code
	GuestFunction Effect = "guest-function" // yields a Go func that runs guest code
	Raise         Effect = "raise"          // ends a host function with an error in the guest
	Symbol        Effect = "symbol"         // returns a value that the tool made
	Expose        Effect = "expose"         // gives data to guest code
	HostFunction  Effect = "host-function"  // lets guest code call the functions in data
)

// Enforcement.
const (
	Egress         Effect = "egress"          // connects or forwards to data
	Forward        Effect = "forward"         // hands the request data to the next handler
	Proxy          Effect = "proxy"           // makes a forward proxy or a packet queue, which is a sign of confinement
	DialHook       Effect = "dial-hook"       // a field for a function that is asked before each connection, and refuses with an error
	Direct         Effect = "direct"          // connects or sends by itself, so that no dial hook is asked
	Refuse         Effect = "refuse"          // turns the tool's request down
	Reply          Effect = "reply"           // answers a seccomp notification with subject
	SetRegisters   Effect = "set-registers"   // changes the call that a traced thread makes
	Inject         Effect = "inject"          // gives the tool a descriptor
	Continue       Effect = "continue"        // lets a traced call go on
	Resume         Effect = "resume"          // releases a paused tool
	Pause          Effect = "pause"           // pauses one
	Kill           Effect = "kill"            // ends one
	Reap           Effect = "reap"            // waits for one to end
	Barrier        Effect = "barrier"         // waits until new rules are in force
	PeekMemory     Effect = "peek-memory"     // copies the tool's memory into subject
	ReadAt         Effect = "read-at"         // fills data from the file subject
	Restrict       Effect = "restrict"        // installs a filter on every thread
	RestrictThread Effect = "restrict-thread" // installs one on this thread, unless flags has mask
	Pin            Effect = "pin"             // locks the goroutine to its thread
	Unpin          Effect = "unpin"           // unlocks it
	QueueAdd       Effect = "queue-add"       // queues the addition of data to a firewall
	QueueRemove    Effect = "queue-remove"    // queues its removal
	QueueReset     Effect = "queue-reset"     // queues the emptying of a table, chain or set
	Apply          Effect = "apply"           // installs what was queued on subject
	RuleAdd        Effect = "rule-add"        // adds the firewall rule data at once
	RuleRemove     Effect = "rule-remove"     // removes it at once
	RuleReset      Effect = "rule-reset"      // empties the chain data, or all, at once
	NewChain       Effect = "new-chain"       // makes a table or chain
	Detach         Effect = "detach"          // ends the attachment subject
	MapPut         Effect = "map-put"         // stores data at key in the BPF map subject
	MapDelete      Effect = "map-delete"      // deletes key from it
	Attach         Effect = "attach"          // attaches a BPF program that can refuse; flags is its attach type
	Observe        Effect = "observe"         // an attach type whose programs cannot refuse egress
)

// Connections and servers.
const (
	Resolve      Effect = "resolve"      // looks up the addresses of the name subject
	Classify     Effect = "classify"     // reports whether an address is of some kind, such as private
	Claim        Effect = "claim"        // a call or field by which a client says where it is going
	Transport    Effect = "transport"    // a field for the function or object that makes a client's connections
	Relay        Effect = "relay"        // has a proxy dial whatever the callbacks in data let through
	Listen       Effect = "listen"       // listens on the network key at the address subject, or at that in this field
	Dispatch     Effect = "dispatch"     // takes requests from the listener or address subject, for the handler data if given
	Route        Effect = "route"        // adds the handler data, or that in this field, to the router subject or the default one
	Middleware   Effect = "middleware"   // puts data in front of the handlers of the router subject
	Authenticate Effect = "authenticate" // a call or field that reads, demands or compares credentials
	BestEffort   Effect = "best-effort"  // makes a filter succeed where the kernel cannot enforce it
)

var effects = []Effect{
	Exit, Log, Wait, Sleep, Next, Fail, Done, DoneError, Combine, Lock, ReadLock, Unlock, Join, Serve,
	Lookup, Search, Insert, Remove, Replace, Exchange, Filter, Flatten, ContextPut, ContextGet,
	Decode, Encode, Input, Format, Render, JoinPath, Concat, KeepText, Canonicalize, Relocate, Convert, Digest, Verify,
	Open, Create, ReadFile, WriteFile, ListFolder, Rename, Write, Buffer, Flush, Sync,
	Record, Remote, Query, Stage, Commit, NoSync, Restore, OpenStore, Begin, ErrorOf,
	SettingsFile, SettingsFolder, SettingsName, LoadSettings, Setting, PutSetting, SaveSettings, Default,
	Memfd, Dup, Close, CloseAll, UseFD, UsePID, Seal, Freeze, Map, MapShared, Pass,
	Command, Start, Spawn, Exec, Isolate, Environment, Writable, ReadOnly, Guest,
	Program, Mount, Volumes, MountSource, MountTarget, MountOptions, Network, HoldsCommand,
	RunGuest, GuestFunction, Raise, Symbol, Expose, HostFunction,
	Egress, Forward, Proxy, DialHook, Direct, Refuse, Reply, SetRegisters, Inject, Continue, Resume, Pause, Kill, Reap, Barrier, PeekMemory,
	ReadAt, Restrict, RestrictThread, Pin, Unpin, QueueAdd, QueueRemove, QueueReset, Apply,
	RuleAdd, RuleRemove, RuleReset, NewChain, Detach, MapPut, MapDelete, Attach, Observe,
	Resolve, Classify, Claim, Transport, Relay, Listen, Dispatch, Route, Middleware, Authenticate, BestEffort,
}

// A Source is what a result, field, variable or type stands for.
type Source string

const (
	Destination Source = "destination"  // where a request is going
	Inbound     Source = "inbound"      // who is calling, which makes a check inbound authentication
	Syscall     Source = "syscall"      // the number or registers of an intercepted call
	SyscallArgs Source = "syscall-args" // its arguments, of which the first may be a descriptor
	GuestMemory Source = "guest-memory" // memory that the tool can still write
	Resolved    Source = "resolved"     // the addresses of a name
	FD          Source = "fd"           // a descriptor number
	PID         Source = "pid"          // a process or thread id
	Cwd         Source = "cwd"          // another process's working directory
	Env         Source = "env"          // its environment
	Name        Source = "name"         // its name or arguments
	OwnPID      Source = "own-pid"      // the runtime's own process id
	OwnCwd      Source = "own-cwd"      // its working directory
	OwnEnv      Source = "own-env"      // its environment
	OwnName     Source = "own-name"     // its arguments
	Home        Source = "home"         // the user's home, or the folder for their settings
	Reaped      Source = "reaped"       // a pid reported by wait, which a tracer holds until it reaps it
	StartTime   Source = "start-time"   // when a process started, by the kernel's clock
	ByPID       Source = "by-pid"       // a stable identity, but looked up by pid
	Stable      Source = "stable"       // an identity that the tool cannot change; it ends a flow
	Unique      Source = "unique"       // an identifier that is new each time, such as a UUID
	Opaque      Source = "opaque"       // a value that says nothing of the arguments
)

var sources = []Source{
	Destination, Inbound, Syscall, SyscallArgs, GuestMemory, Resolved, FD, PID, Cwd, Env,
	Name, OwnPID, OwnCwd, OwnEnv, OwnName, Home, Reaped, StartTime, ByPID, Stable, Unique, Opaque,
}

// A Class is what sort of thing the values of a type are.
type Class string

const (
	File        Class = "file"         // an open file
	Connection  Class = "connection"   // a stream to a peer
	Request     Class = "request"      // a message from a peer that awaits an answer
	Handler     Class = "handler"      // something that answers requests, or routes them to what does
	Folder      Class = "folder"       // an open folder, in which files are named by relative paths
	Memory      Class = "memory"       // a reader or writer of bytes in memory
	Transaction Class = "transaction"  // an open transaction
	Batch       Class = "batch"        // a queue of commands, whose errors come with its commit
	Outcome     Class = "outcome"      // a result that holds the error of its call
	ScriptTable Class = "script-table" // a container that guest code can write in place
	BPFMap      Class = "bpf-map"      // a table that the kernel reads
	Flag        Class = "flag"         // a holder of one boolean
	Mutex       Class = "lock"         // a means of synchronization, which holds no data
	Cell        Class = "cell"         // a holder of one value, such as an atomic
	Immutable   Class = "immutable"    // a value through which nothing can be changed
)

var classes = []Class{File, Connection, Request, Handler, Folder, Memory, Transaction, Batch, Outcome, ScriptTable, BPFMap, Flag, Mutex, Cell, Immutable}

// A Timing says when a library calls the functions that it is given.
type Timing string

const (
	Now          Timing = "now"          // before the call returns
	Once         Timing = "once"         // at most once, as part of set-up
	Concurrently Timing = "concurrently" // once, on another goroutine
	Later        Timing = "later"        // at any time and repeatedly; the default
)

var timings = []Timing{Now, Once, Concurrently, Later}

// UnmarshalText refuses an unknown effect.
func (e *Effect) UnmarshalText(text []byte) error { return choose(e, "effect", text, effects) }

// UnmarshalText refuses an unknown source.
func (s *Source) UnmarshalText(text []byte) error { return choose(s, "source", text, sources) }

// UnmarshalText refuses an unknown class.
func (c *Class) UnmarshalText(text []byte) error { return choose(c, "class", text, classes) }

// UnmarshalText refuses an unknown timing.
func (t *Timing) UnmarshalText(text []byte) error { return choose(t, "callbacks value", text, timings) }

func choose[W ~string](into *W, what string, text []byte, valid []W) error {
	if slices.Contains(valid, W(text)) {
		*into = W(text)
		return nil
	}
	words := make([]string, len(valid))
	for i, word := range valid {
		words[i] = string(word)
	}
	return suggest.Unknown(what, string(text), words)
}
