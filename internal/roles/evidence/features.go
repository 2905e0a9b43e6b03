package evidence

// A Feature is something that a candidate may show.
type Feature string

// A source says what a feature is read from.
type source uint8

const (
	structure source = iota
	name
	user
)

type row struct {
	weight int
	source source
}

var table = map[Feature]row{}

func feature(id string, weight int, from source) Feature {
	table[Feature(id)] = row{weight, from}
	return Feature(id)
}

// Of any role.
var (
	Declared  = feature("declared", 100, user)
	Withdrawn = feature("withdrawn", -1000, user)
)

// Of a decision.

// Of a tool.
var (
	GuestCode      = feature("guest-code", 5, structure)
	ExtensionPoint = feature("extension-point", 5, name)

	Isolated         = feature("isolated", 5, structure)
	BehindProxy      = feature("behind-proxy", 5, structure)
	ChosenProgram    = feature("chosen-program", 2, structure)
	GivenDescriptors = feature("given-descriptors", 3, structure)
	NamedAsTool      = feature("named-as-tool", 3, name)
)

// Of a live entry point.
var (
	HandlesRequests   = feature("handles-requests", 5, structure)
	AwaitsEvents      = feature("awaits-events", 5, structure)
	KeptByModel       = feature("kept-by-model", 5, structure)
	KeptInField       = feature("kept-in-field", 5, structure)
	Importable        = feature("importable", 5, structure)
	Scheduled         = feature("scheduled", 5, structure)
	MayDecide         = feature("may-decide", 3, structure)
	Decides           = feature("decides", 2, structure)
	TakesEvents       = feature("takes-events", 3, structure)
	GivenWhileLive    = feature("given-while-live", 3, structure)
	GivenToHost       = feature("given-to-host", 3, structure)
	NamedSubscription = feature("named-subscription", 5, name)
	NamedForWidening  = feature("named-for-widening", 5, name)
)

// Of a BPF map that steers a filter.
var (
	LoadedWithFilter = feature("loaded-with-filter", 3, structure)
	OnlyFilled       = feature("only-filled", 2, structure)
	NamedForFilter   = feature("named-for-filter", 5, name)
)
