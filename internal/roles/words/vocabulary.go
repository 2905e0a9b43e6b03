package words

// These are the sets that several files use. A set with one user stands beside it.
// Words such as "policie" and "ha" are what is left of "policies" and "has" without the final s.

// Verdicts and the rules behind them.
var (
	Allowing = Of(`allow allowed allowing allowlist allowlisted whitelist whitelisted permit permitted permissive grant
		granted approve approved authorize authorized authorised accept accepted admit admitted trusted reachable
		exempt may can`)
	Denying = Of(`deny denie denied denylist blacklist blacklisted block blocked blocklist forbid forbidden reject rejected
		refuse refused disallow disallowed prohibited ban banned drop quarantine quarantined revoked`)
	refusing = Of(`deny denied denies denial forbid forbids forbidden refuse refused refusal reject rejected block blocked
		blocklisted denylisted blacklisted disallowed prohibited banned quarantined permission eperm eacces
		violation restricted unapproved unlisted`)
	Rules = Of(`policy policie rule ruleset acl allowlist denylist blocklist whitelist blacklist egress firewall filter
		permission guard gate sandbox jail capability capabilitie`)
	Judging = Of(`check evaluate eval decide decision judge verdict screen match matche cover enforce verify contain ha
		test vet inspect`)
	// Switches that turn enforcement down when they are set, and those that turn it up.
	Relaxing = Of(`learning learn permissive disabled disable bypass unrestricted open audit dry warn off monitor insecure
		skip`)
	Enforcing = Of("enforce enforcing enforced enabled strict offline locked lockdown")
	// State and code that resemble rules and decisions.
	NotRules = Of(`route routing router backend conn connection pool cert certificate limiter rate ratelimit throttle bucket
		quota retry backoff metric stat counter count hit inflight pending cors visited log header mount secret
		credential token user`)
	Limiting = Of("limiter rate ratelimit throttle bucket quota retry backoff breaker cors route router")
)

// Where a request is going, and where it came from.
var (
	Destination = Of(`host hostname hostport domain fqdn addr address dest destination dst daddr dport ip url endpoint target
		port sni authority sockaddr qname cidr site`)
	Inbound = Of("client src source peer listen bind local origin referer forwarded caller sender email redirect")
	Syscall = Of("syscall sysno nr")
	PID     = Of("pid tid ppid tgid pgid")
	FD      = Of("fd sockfd fileno descriptor pidfd")
)

// Tools and their lives.
var (
	ExtensionPoint = Of("tool skill plugin extension guest")
	Identity       = Of(`tool skill plugin extension ext guest agent sandbox box jail tenant session workload workspace container
		vm uid cgroup job principal owner`)
	Creating = Of(`new create setup start launch spawn init initialize prepare provision boot bootstrap attach register open
		load build ensure configure`)
	Constructing = Of("new")
	Destroying   = Of("close cleanup clean stop teardown destroy shutdown detach unregister uninstall release terminate")
	Resuming     = Of("resume thaw unfreeze unpause continue")
)

// Grants and their records.
var (
	// Escalating names an API that widens; Widening is what else such a name may hold.
	Escalating = Of("grant allow approve widen escalate permit unblock elevate")
	Widening   = Of("grant granted allow allowed allowlist approve approval widen escalate escalation permit unblock elevate")
	Ledger     = Of("ledger journal record audit wal grant history receipt persist")
	Recording  = Of("record append save store persist commit insert write put add")
)
