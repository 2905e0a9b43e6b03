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
var (
	TestsRules        = feature("tests-rules", 1, structure)        // it holds something against stored or constant rules
	JudgesDestination = feature("judges-destination", 2, structure) // that is an address, is dialled, or is part of an intercepted call
	OnceAnAddress     = feature("once-an-address", 1, structure)    // it comes from one, but only in a caller that is not told the outcome
	Asymmetry         = feature("asymmetry", 3, structure)          // the request goes on after one outcome only
	ReadsKernel       = feature("reads-kernel", 3, structure)       // the rules are a BPF map, which the kernel enforces
	Refuses           = feature("refuses", 2, structure)            // one outcome is a refusal to whoever asked
	LeavesProgram     = feature("leaves-program", 2, structure)     // the verdict goes to code that is out of sight
	AnswersOutside    = feature("answers-outside", 1, structure)    // so does its result, but nothing shows that to be a verdict
	NeverCalled       = feature("never-called", 0, structure)       // nothing shows what becomes of it, in a program that nothing imports
	BesideSign        = feature("beside-sign", 1, structure)        // a sign of confinement lies in its own code or data
	TiedToSign        = feature("tied-to-sign", 0, structure)       // one is further away, by calls or by data

	NamesDestination = feature("names-destination", 1, name)
	NamesRefusal     = feature("names-refusal", 1, name)
	NamesRules       = feature("names-rules", 1, name)
	NamesVerdict     = feature("names-verdict", 1, name)

	ConstantRules    = feature("constant-rules", -2, structure)
	ChangesTable     = feature("changes-table", -5, structure)     // as a cache, a pool or an editor of the rules does
	Fetches          = feature("fetches", -4, structure)           // it looks an entry up for its content, and refuses nothing itself
	Diverts          = feature("diverts", -2, structure)           // the request that is not let through may just be served otherwise
	DialsAnyway      = feature("dials-anyway", -2, structure)      // only a dial shows a destination, and that does not depend on the outcome
	AnswersItself    = feature("answers-itself", -3, structure)    // a hit spares the dial, and nothing shows that to be a refusal
	Unexplained      = feature("unexplained", -3, structure)       // no sign is near, and nothing shows a refusal, or only names a destination
	LooselyTied      = feature("loosely-tied", -4, structure)      // only a name, an extension point or a firewall speaks for it, from afar
	ComparesAlike    = feature("compares-alike", -5, structure)    // both sides are one part of like objects, and nothing is refused
	SearchesRequests = feature("searches-requests", -7, structure) // the table holds objects like the request, as one of connections does
	InspectsContent  = feature("inspects-content", -7, structure)  // it looks for the same patterns in a body
	NoEffect         = feature("no-effect", -2, structure)
	NoDestination    = feature("no-destination", -2, structure)
	JudgesFile       = feature("judges-file", -5, structure)    // what it tests is opened or resolved as a file
	FixedWords       = feature("fixed-words", -7, structure)    // it tests against constants, of which none is a destination
	Routes           = feature("routes", -5, structure)         // what it finds in the table is dialled
	Translates       = feature("translates", -7, structure)     // what it finds in the table is the name that is judged
	Rewrites         = feature("rewrites", -3, structure)       // its result is a table, as where rules are merged or compiled
	Validates        = feature("validates", -3, structure)      // it judges a setting, once, at set-up
	JudgesCaller     = feature("judges-caller", -10, structure) // it tests where a request comes from
	UntiedFromSign   = feature("untied-from-sign", -20, structure)
)

// Of a tool.
var (
	GuestCode      = feature("guest-code", 5, structure)
	ExtensionPoint = feature("extension-point", 5, name)

	Isolated         = feature("isolated", 5, structure)
	BehindProxy      = feature("behind-proxy", 5, structure)
	ChosenProgram    = feature("chosen-program", 2, structure)
	GivenDescriptors = feature("given-descriptors", 3, structure)
	MayBeHelper      = feature("may-be-helper", -2, structure)
	Probes           = feature("probes", -20, structure)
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
	GrantsUnderLock   = feature("grants-under-lock", 5, structure)
	NamedSubscription = feature("named-subscription", 5, name)
	NamedForWidening  = feature("named-for-widening", 5, name)
)

// Of a BPF map that steers a filter.
var (
	LoadedWithFilter   = feature("loaded-with-filter", 3, structure)
	KeyedByDestination = feature("keyed-by-destination", 2, structure)
	OnlyFilled         = feature("only-filled", 2, structure)
	NamedForFilter     = feature("named-for-filter", 5, name)
)
