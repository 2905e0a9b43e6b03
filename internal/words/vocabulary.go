package words

// Verdicts and the rules behind them.
var (
	Allowing = set(`allow allowed allowing allowlist allowlisted whitelist whitelisted permit permitted permissive grant granted approve approved
		authorize authorized authorised accept accepted admit admitted trusted reachable exempt may can`)
	Denying = set(`deny denie denied denylist blacklist blacklisted block blocked blocklist forbid forbidden reject rejected refuse refused
		disallow disallowed prohibited ban banned drop quarantine quarantined revoked`)
	refusing = set(`deny denied denies denial forbid forbids forbidden refuse refused refusal reject rejected block blocked blocklisted denylisted blacklisted
		disallowed prohibited banned quarantined permission eperm eacces violation restricted unapproved unlisted`)
	Rules   = set(`policy policie rule ruleset acl allowlist denylist blocklist whitelist blacklist egress firewall filter permission guard gate sandbox jail capability capabilitie`)
	Judging = set(`check evaluate eval decide decision judge verdict screen match matche cover enforce verify contain ha test vet inspect`)
	// Switches that turn enforcement down when they are set, and those that turn it up.
	Relaxing  = set(`learning learn permissive disabled disable bypass unrestricted open audit dry warn off monitor insecure skip`)
	Enforcing = set(`enforce enforcing enforced enabled strict offline locked lockdown`)
	// State that a decision may read without its being a rule.
	Lifecycle = set(`closed closing stopped stopping done started running ready shutdown debug verbose trace log logging initialized loaded once dirty paused`)
	NotRules  = set(`route routing router backend conn connection pool cert certificate limiter rate ratelimit throttle bucket quota retry backoff
		metric stat counter count hit inflight pending cors visited log header mount secret credential token user`)
	Limiting = set(`limiter rate ratelimit throttle bucket quota retry backoff breaker cors route router`)
	Caching  = set(`cache cached memo memoized seen lru`)
)

// Where a request is going, and where it came from.
var (
	Destination = set(`host hostname hostport domain fqdn addr address dest destination dst daddr dport ip url endpoint target port sni authority sockaddr qname cidr site`)
	Inbound     = set(`client src source peer listen bind local origin referer forwarded caller sender email redirect`)
	Syscall     = set(`syscall sysno nr`)
)

// Tools and their lives.
var (
	ExtensionPoint = set(`tool skill plugin extension guest`)
	Helper         = set(`git nft iptables ip tables tc sysctl modprobe mount umount systemctl journalctl tar gzip unzip cp mv rm chmod chown mkdir ps pgrep pkill kill
		ls which uname id hostname openssl gpg mkfs resize fsck debugfs ifconfig route pfctl conntrack ipset go open xdg ldd stty curl wget rsync logger notify
		zenity kdialog osascript which vim nano less`)
	SandboxProgram = set(`bwrap bubblewrap nsjail firejail runsc firecracker sandbox unshare minijail`)
	Creating       = set(`new create setup start launch spawn init initialize prepare provision boot bootstrap attach register open load build ensure configure`)
	Constructing   = set(`new`)
	Destroying     = set(`close cleanup clean stop teardown destroy shutdown detach unregister uninstall release terminate`)
	Owning         = set(`close stop shutdown serve start run listen wait`)
	Running        = set(`session server manager app conn connection sandbox container vm instance runtime client handler proxy`)
	Waiting        = set(`recv receive accept poll watch`)
	Resuming       = set(`resume thaw unfreeze unpause continue`)
	Barrier        = set(`drain barrier quiesce ack acknowledge acknowledged acknowledgement settle propagate propagated converge converged`)
)

// Grants and their records.
var (
	// Escalating names an API that widens; Widening is what else such a name may hold.
	Escalating = set(`grant allow approve widen escalate permit unblock elevate`)
	Widening   = set(`grant granted allow allowed allowlist approve approval widen escalate escalation permit unblock elevate`)
	Ledger     = set(`ledger journal record audit wal grant history receipt persist`)
	// NotRecording names an interface method that is handed a grant without keeping it.
	NotRecording = set(`log logf logger debug info warn warning print printf trace metric observe notify notifier announce alert emit publish broadcast send post
		validate validator check verify ask confirm prompt approve approver authorize review allow permit
		install installer apply enforce update set swap load reload program widen
		pause resume freeze thaw suspend drain barrier wait close stop start run handle serve dial get`)
	Recording = set(`record append save store persist commit insert write put add`)
	Identity  = set(`tool skill plugin extension ext guest agent sandbox box jail tenant session workload workspace container vm uid cgroup job principal owner`)
	Counting  = set(`stat statistic counter count metric event byte packet telemetry histogram trace log config`)
)

// Names that a tool can change.
var (
	PID     = set(`pid tid ppid tgid pgid`)
	FD      = set(`fd sockfd fileno descriptor pidfd`)
	Cwd     = set(`cwd pwd workdir wd workingdir workingdirectory`)
	Env     = set(`env environ environment`)
	Argv    = set(`argv cmdline comm commandline procname processname`)
	Request = set(`request req message msg hello handshake claim query arg param input call`)
)
