package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/host/gctuning"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/rule/check"
)

func zcpu() float64 {
	var u syscall.Rusage
	syscall.Getrusage(0, &u)
	return float64(u.Utime.Nano()+u.Stime.Nano()) / 1e9
}

func init() {
	if len(os.Args) < 4 || os.Args[1] != "ztime" && os.Args[1] != "zdec" {
		return
	}
	gctuning.Pace()
	r := replay{folder: "/work/ir/" + os.Args[2]}
	names, err := r.modules(strings.Split(os.Args[3], ","))
	if err != nil {
		panic(err)
	}
	done := func() { valueflow.ZReport(); pprof.StopCPUProfile(); os.Exit(0) }
	f, _ := os.Create("/tmp/core" + map[bool]string{true: "2"}[os.Args[1] == "zdec"] + ".prof")
	pprof.StartCPUProfile(f)
	secs, _ := strconv.Atoi(os.Getenv("T"))
	go func() {
		for zcpu() < float64(max(secs, 0)) || secs == 0 {
			time.Sleep(200 * time.Millisecond)
		}
		fmt.Println("TIMEOUT")
		done()
	}()
	for _, name := range names {
		m, _ := readModule(filepath.Join(r.folder, name+keptSuffix))
		seen := map[string]bool{}
		total := zcpu()
		for _, b := range check.Batches(m.listings()) {
			indexes := check.Members(b, m.Programs)
			var p program
			var pkgs []*ir.Package
			n := 0
			for _, index := range indexes {
				p = append(p, m.Packages[index])
				pkgs = append(pkgs, m.Packages[index].IR)
				for _, fn := range m.Packages[index].IR.Funcs {
					n += len(fn.Instrs)
				}
			}
			if w := os.Getenv("P"); w != "" && !strings.HasSuffix(b.Extent.Roots[0], w) {
				continue
			}
			t0 := zcpu()
			if os.Args[1] == "ztime" {
				o := p.analyse(check.Options{Extent: b.Extent, Disabled: strings.Split(os.Getenv("DIS"), ",")})
				if t := zcpu() - t0; t > 0.3 {
					fmt.Printf("%6.1fs %4dk %s %d findings %.150v\n", t, n/1000, fmt.Sprint(b.Extent.Roots[0], "+", len(b.Programs)-1), len(o.Findings), o.Errors)
				}
				continue
			}
			opts := check.Options{Extent: b.Extent}
			roles, err := opts.Infer(opts.Link(pkgs), pkgs)
			if roles == nil {
				if err != nil {
					fmt.Println(err)
				}
				continue
			}
			say := func(s string) {
				if !seen[s] {
					seen[s] = true
					fmt.Println(s)
				}
			}
			short := strings.Split(strings.Split(name, "+")[1], "@")[0]
			for _, d := range roles.Candidates {
				if d.Level() != evidence.Certain && (os.Getenv("ALL") == "" || os.Getenv("ALL") == "1" && d.Level() == evidence.Rejected) {
					continue
				}
				if os.Getenv("D") == d.Func.String() {
					for _, c := range d.Checks {
						fmt.Println("   check", c.Match.Value.Pos(), c.Subject.Value, c.Rules.Value, roles.ZCase(c))
					}
				}
				var fs []string
				for _, it := range d.Case.Items[1:] {
					fs = append(fs, string(it.Feature))
				}
				text := d.Case.Items[0].Text
				if os.Getenv("V") != "" {
					text = d.Case.String()
				}
				say(fmt.Sprintf("%s %s %d %s [%s] %s %s", short, p.place(d.Func.Pos()), d.Case.Weight(), d.Func, strings.Join(fs, " "), "|", strings.TrimPrefix(text, "it holds ")))
			}
			if os.Getenv("R") != "" {
				fmt.Println(roles.ZRelays())
			}
			if os.Getenv("E") != "" {
				for _, e := range roles.Escalations() {
					say(fmt.Sprintf("%s entry %s %s (%s) writes=%d installs=%d ops=%d", short, p.place(e.Pos()), e.Func, e.Evidence, len(e.Writes), len(e.Installs), len(e.Ledger)))
					for _, in := range map[bool][]*install.Install{true: e.Writes, false: e.Installs}[os.Getenv("W") != ""] {
						rs := ""
						for _, op := range e.Records[in] {
							rs += " " + p.place(op.At.Value.Pos()).String()
						}
						say(fmt.Sprintf("     %s %s %s %s depth=%d records=%d%.100s", p.place(in.At.Value.Pos()), in.Verb, in.Target, in.Level, len(in.At.Frame.Calls()), len(e.Records[in]), rs))
						if os.Getenv("G") != "" {
							for k, l := range [][]*valueflow.Step{in.Grant.Inputs, in.Grant.Ambient, in.Grant.Policy} {
								t := ""
								for _, s := range l[:min(len(l), 7)] {
									t += fmt.Sprintf(" %s%s@%s", s.Value, s.Path, s.Value.Func().Name())
								}
								fmt.Println("          ", "IAP"[k:k+1], len(l), t)
							}
							fmt.Println("           resolves", in.Resolves, in.ZWords(), in.Grant.IsPartial, roles.Installer.FilesOf(in.Grant))
						}
					}
				}
			}
			if os.Getenv("K") != "" {
				for _, e := range roles.Entries {
					for _, in := range roles.Installer.InstallsOf(e) {
						if in.Kernel && in.Widens && e.Kind != 3 {
							say(fmt.Sprintf("%s K %s %s %s depth=%d in=%d partial=%v res=%v %.250s", short, p.place(in.At.Value.Pos()), in.Verb, in.Level, len(in.At.Frame.Calls()), len(in.Grant.Inputs), in.Grant.IsPartial, in.Resolves, fmt.Sprint(in.ZWords())))
						}
					}
				}
			}
			if os.Getenv("I") != "" {
				for _, e := range roles.Entries {
					if e.Kind != 3 && roles.Installer.MayInstall(e.Func) {
						ins := roles.Installer.InstallsOf(e)
						fmt.Println("ENTRY", len(ins), e.Func, e.Kind)
						for i, in := range ins {
							fmt.Println("SITE", in.Target, in.Level, in.Widens)
							if i == len(ins)-1 && len(ins) > 30 {
								t := ""
								for _, c := range in.At.Frame.Calls() {
									t += fmt.Sprint(" ", c.Func().Name(), "/", len(c.Targets()))
								}
								fmt.Println("WAY", t)
							}
						}
					}
				}
			}
			if w := os.Getenv("CH"); w != "" {
				n := 0
				for _, rd := range roles.Policy.Reads {
					if strings.Contains(rd.Value.String(), w) && n < 2 {
						n++
						valueflow.ZChain(rd.Step)
						fmt.Println()
					}
				}
			}
			if os.Getenv("C") != "" {
				for _, c := range roles.Policy.Cells {
					if c.Level() == evidence.Certain || os.Getenv("ALL") != "" {
						by := ""
						if len(c.Decisions) > 0 {
							by = c.Decisions[0].Func.String()
						}
						say(fmt.Sprintf("%s   cell %s pol=%d holder=%v switch=%v %s by %s", short, c, c.Polarity, c.Holder, c.Switch, c.Level(), by))
					}
				}
			}
		}
		if os.Args[1] == "ztime" {
			fmt.Printf("%6.1fs TOTAL %s, %d programs\n", zcpu()-total, name, len(m.Programs))
		}
	}
	done()
}
