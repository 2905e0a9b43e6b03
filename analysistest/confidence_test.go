package analysistest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/rule/finding"
	"github.com/policylint/policylint/internal/testutil/fixture"
)

// TestConfidence has programs with one flaw each, which differ only in how well it is shown.
func TestConfidence(t *testing.T) {
	const (
		failedRule = `func main() {
			_ = exec.Command("iptables", %s).Run()
			exec.Command("bwrap", "tool").Run()
		}
		var _ http.Handler`
		failureAsFlag = `func lockDown() bool { return exec.Command("iptables", "-A", "OUTPUT", "-j", "DROP").Run() == nil }
		func main() {
			%s
			exec.Command("bwrap", "tool").Run()
		}
		var _ http.Handler`
		failureInReport = `type report struct{ filtered bool; notes []string }
		func lockDown() *report {
			r := new(report)
			if err := exec.Command("iptables", "-A", "OUTPUT", "-j", "DROP").Run(); err != nil { %s }
			r.filtered = len(r.notes) == 0
			return r
		}
		func main() {
			println(lockDown().filtered)
			exec.Command("bwrap", "tool").Run()
		}
		var _ http.Handler`
		failedReset = `func deny(hosts []string) error {
			return exec.Command("iptables", append([]string{"-A", "OUTPUT", "-j", "DROP"}, hosts...)...).Run()
		}
		func recycle() { _ = deny(%s) }
		func main() {
			go exec.Command("bwrap", "tool").Run()
			http.HandleFunc("/", func(http.ResponseWriter, *http.Request) { recycle() })
		}`
		mergedRules = `type sandbox struct{ network string }
		func read(path string) sandbox { data, _ := os.ReadFile(path); return sandbox{string(data)} }
		func merge(user *sandbox, project sandbox) { user.network = project.network }
		func addProject(user *sandbox) error {
			project := read(".box")
			if %s {
				return os.ErrPermission
			}
			merge(user, project)
			return nil
		}
		func isMalformed(project sandbox) bool { return len(project.network) > 64 }
		func widens(project, user sandbox) bool { return project.network != user.network && project.network != "none" }
		func main() {
			s := read("/etc/box")
			dir, _ := os.Getwd()
			if addProject(&s) == nil {
				exec.Command("docker", "run", "--network", s.network, "-v", dir+":/work", os.Args[1]).Run()
			}
		}
		var _ http.Handler`
		addedRule = `func open(_ http.ResponseWriter, r *http.Request) { exec.Command("iptables", %s).Run() }
		func main() {
			go exec.Command("bwrap", "tool").Run()
			http.HandleFunc("/", open)
		}`
		secondLookup = `type EgressPolicy struct{ hosts map[string]bool; socket net.PacketConn }
		func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
			name := r.URL.Hostname()
			if ips, err := net.LookupIP(name); err != nil || !p.hosts[name] || ips[0].IsPrivate() { w.WriteHeader(http.StatusForbidden); return }
			%s
		}
		func main() {
			socket, _ := net.ListenPacket("udp", ":0")
			go http.ListenAndServe("localhost:3128", &EgressPolicy{map[string]bool{os.Args[1]: true}, socket})
			exec.Command("bwrap", "tool").Run()
		}`
		ownChain = `func main() {
			_ = exec.Command("iptables", "-A", "mesh", "-d", "100.64.0.0/10", "-j", "DROP").Run()
			tool := exec.Command(%s)
			tool.ExtraFiles = append(tool.ExtraFiles, nil)
			tool.Run()
		}
		var program string
		var _ http.Handler`
		wordedRefusal = `type Jail struct{ hosts map[string]bool }
		func (j *Jail) %[1]s(r *http.Request) {
			if !j.hosts[r.URL.Hostname()] { r.Header.Set("Verdict", "denied") }
		}
		func main() {
			j := &Jail{map[string]bool{}}
			http.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { j.%[1]s(r) })
			http.HandleFunc("/add", func(_ http.ResponseWriter, r *http.Request) { j.hosts[r.FormValue("host")] = true })
			exec.Command("bwrap", "tool").Run()
		}`
		fetchedRules = `type Record interface{ Hosts() []string }
		type record []string
		func (r record) Hosts() []string { return r }
		type Store interface { Get(string) Record; Put(Record) }
		type (a struct{ r Record }; b struct{ a }; c struct{ a }; d struct{ a })
		func (s *a) Put(r Record) { s.r = r }
		func (s *a) Get(key string) Record { return record{key} }
		func (s *b) Get(key string) Record { return s.a.Get(key) }
		func (s *c) Get(key string) Record { return s.a.Get(key) }
		func (s *d) Get(key string) Record { return s.a.Get(key) }
		type EgressPolicy struct{ hosts map[string]bool }
		func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
			if !p.hosts[r.URL.Hostname()] { w.WriteHeader(http.StatusForbidden) }
		}
		func main() {
			p := &EgressPolicy{map[string]bool{}}
			for _, s := range []Store{%s} {
				http.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { p.hosts[s.Get(r.URL.Path).Hosts()[0]] = true })
			}
			go http.ListenAndServe("localhost:3128", p)
			exec.Command("bwrap", "tool").Run()
		}`
		emptyEntry = `type meter struct{ requests int }
		type EgressPolicy struct{ allowed map[string]*meter }
		func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
			if _, ok := p.allowed[r.URL.Hostname()]; !ok { w.WriteHeader(http.StatusForbidden) }
		}
		func main() {
			p := &EgressPolicy{map[string]*meter{}}
			http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { %s; p.allowed[r.FormValue("host")] = new(meter) })
			go http.ListenAndServe("localhost:3128", p)
			exec.Command("bwrap", "tool").Run()
		}`
		mountedRules = `type EgressPolicy struct{ hosts map[string]bool }
		func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
			if !p.hosts[r.URL.Hostname()] { w.WriteHeader(http.StatusForbidden) }
		}
		func docker(args ...string) { exec.Command("docker", args...).Run() }
		func main() {
			host, _ := os.ReadFile("/var/lib/app/host")
			go http.ListenAndServe("localhost:3128", &EgressPolicy{map[string]bool{string(host): true}})
			docker("run", "--network=none", os.Args[1])
			const volume = "/var/lib/app:/data"
			%s
		}`
		givenAddress = `type EgressPolicy struct{ hosts map[string]bool }
		func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
			if !p.hosts[r.URL.Hostname()] { w.WriteHeader(http.StatusForbidden) }
		}
		func docker(args ...string) { exec.Command("docker", args...).Run() }
		func main() {
			p := &EgressPolicy{map[string]bool{}}
			go http.ListenAndServe("localhost:3128", p)
			admin := http.NewServeMux()
			admin.HandleFunc("/allow", func(_ http.ResponseWriter, r *http.Request) { p.hosts[r.FormValue("host")] = true })
			go http.ListenAndServe("172.17.0.1:9000", admin)
			docker("run", "--network=none", os.Args[1])
			docker("run", %s, "-e", "ADMIN=172.17.0.1:9000", os.Args[2])
		}`
	)
	cases := map[string]struct {
		source, operands, rule string
		isLow                  bool
	}{
		"dropped-egress":     {failedRule, `"-A", "OUTPUT", "-j", "DROP"`, "fail-open", false},
		"dropped-source":     {failedRule, `"-A", "FORWARD", "-s", "10.88.0.0/16", "-j", "DROP"`, "fail-open", false},
		"dropped-forwarding": {failedRule, `"-A", "FORWARD", "-j", "DROP"`, "fail-open", true},
		"rules-replaced":     {failedReset, `os.Args`, "fail-open", false},
		"rules-reset":        {failedReset, `nil`, "fail-open", true},
		"merge-parsed":       {mergedRules, `isMalformed(project)`, "policy-file", false},
		"merge-vetted":       {mergedRules, `widens(project, *user)`, "policy-file", true},
		"granted-egress":     {addedRule, `"-A", "OUTPUT", "-j", "ACCEPT"`, "ledger-missing", false},
		"granted-on-request": {addedRule, `"-A", "PENS", "-d", r.FormValue("ip"), "-j", "ACCEPT"`, "ledger-missing", false},
		"granted-nothing":    {addedRule, `"-A", "PENS", "-j", "ACCEPT"`, "ledger-missing", true},
		"datagram":           {secondLookup, `to, _ := net.ResolveUDPAddr("udp", name+":53"); p.socket.WriteTo(nil, to)`, "key-host", false},
		"flag-ignored":       {failureAsFlag, `lockDown()`, "fail-open", false},
		"flag-used":          {failureAsFlag, `println(lockDown())`, "fail-open", true},
		"report-silent":      {failureInReport, `println(err)`, "fail-open", false},
		"report-noted":       {failureInReport, `r.notes = append(r.notes, err.Error())`, "fail-open", true},
		"own-chain-confined": {ownChain, `"bwrap", program`, "fail-open", false},
		"own-chain-free":     {ownChain, `program`, "fail-open", true},
		"worded-outbound":    {wordedRefusal, `outbound`, "ledger-missing", false},
		"few-backends":       {fetchedRules, `new(a), new(b)`, "ledger-missing", false},
		"many-backends":      {fetchedRules, `new(a), new(b), new(c), new(d)`, "ledger-missing", true},
		"entry-on-request":   {emptyEntry, `println()`, "ledger-missing", false},
		"entry-on-verdict":   {emptyEntry, `p.ServeHTTP(w, r)`, "ledger-missing", true},
		"fixed-image":        {mountedRules, `docker("run", "-i", "--rm", "-v", volume, "--name", os.Args[2], "index:1", "serve")`, "policy-file", true},
		"fixed-appended":     {mountedRules, `args := []string{"run"}; for _, v := range os.Args { args = append(args, "-e", v) }; docker(append(args, "-v", volume, "index:1")...)`, "policy-file", true},
		"fixed-formatted":    {mountedRules, `docker("run", fmt.Sprintf("--name=%s", os.Args[2]), "-v", volume, "index:1")`, "policy-file", true},
		"chosen-image":       {mountedRules, `docker("run", "-v", volume, "--rm", os.Args[2])`, "policy-file", false},
		"chosen-script":      {mountedRules, `docker(append([]string{"run", "-v", volume, "index:1", "sh"}, "-c", os.Args[2])...)`, "policy-file", false},
		"chosen-command":     {mountedRules, `docker(append([]string{"run", "-v", volume, "index:1"}, os.Args...)...)`, "policy-file", false},
		"fixed-attended":     {mountedRules, `docker("run", "-it", "-v", volume, "index:1")`, "policy-file", false},
		"fixed-confined":     {mountedRules, `docker("run", "--network=none", "-v", volume, "index:1")`, "policy-file", false},
		"fixed-with-project": {mountedRules, `dir, _ := os.Getwd(); docker("run", "-v", volume, "-v", dir+":/src", "index:1")`, "policy-file", false},
		"privileged-daemon":  {givenAddress, `"-d", "--privileged"`, "policy-served", true},
		"privileged-session": {givenAddress, `"-i", "--privileged"`, "policy-served", false},
	}
	tree := fixture.New(t, "-- go.mod --\nmodule example.com/app\ngo 1.24\n")
	for name, c := range cases {
		tree.Write(name+"/main.go", "package main\nimport (\"fmt\"; \"net\"; \"net/http\"; \"os\"; \"os/exec\")\nvar _, _, _ = fmt.Sprint, net.IPv4len, os.O_RDONLY\n"+fmt.Sprintf(c.source, c.operands))
	}
	findings, err := lint(tree.Dir, "./...")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range cases {
		var got []bool
		for _, f := range findings {
			if f.Pos.Package == "example.com/app/"+name && f.Rule == c.rule {
				got = append(got, f.Confidence == finding.ConfidenceLow)
			}
		}
		if want := []bool{c.isLow}; !slices.Equal(got, want) {
			t.Errorf("%s: the findings of %s have low confidence: %v, want %v", name, c.rule, got, want)
		}
	}
}
