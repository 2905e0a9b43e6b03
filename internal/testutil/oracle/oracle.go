// Package oracle generates Go programs and runs them, so that tests can hold
// the analysis against the aliases and flows that really occur.
package oracle

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

// Sources is how many sources of text a program tells apart.
const Sources = 32

// A Run is some programs, linked into one, and what was seen when they ran. Their dynamic calls are not resolved.
type Run struct {
	*program.Program
	Cells [][]Probe // for each program, the pointers that it looked at
	Texts []Probe

	source []string
}

// A Probe is a value that a program has looked at.
type Probe struct {
	Value *program.Value
	seen  []string
}

// Aliases reports whether two pointers were ever seen to be equal.
func (p Probe) Aliases(q Probe) bool {
	return slices.ContainsFunc(p.seen, func(address string) bool { return slices.Contains(q.seen, address) })
}

// Sources returns, as a set of bits, the sources that a text was seen to be made of.
func (p Probe) Sources() uint32 { return sourcesIn(strings.Join(p.seen, "")) }

// SourceAt returns the bit of the source that v is, or 0.
func SourceAt(v *program.Value) uint32 {
	if v.Op != ir.Const {
		return 0
	}
	return sourcesIn(v.Text())
}

var sourceText = regexp.MustCompile(`<(\d+)>`)

func sourcesIn(text string) (set uint32) {
	for _, m := range sourceText.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(m[1])
		set |= 1 << n
	}
	return set
}

// Generate makes so many programs from a seed, and runs them. It changes the working directory for the rest of the test.
func Generate(t *testing.T, seed uint64, programs int) *Run {
	t.Helper()
	source, programOf := generate(seed, programs)
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module generated\n\ngo 1.24\n", "main.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	t.Setenv("GOWORK", "off")
	// Optimizing would take several times as long as all the rest.
	output, err := exec.Command("go", "run", "-gcflags=-N -l", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("seed %d: %v\n%s", seed, err, output)
	}
	seen := map[int64][]string{}
	for line := range strings.Lines(string(output)) {
		number, what, _ := strings.Cut(line, " ")
		id, _ := strconv.ParseInt(number, 10, 64)
		seen[id] = append(seen[id], what)
	}

	f := programtest.Link(t, ".")
	r := &Run{Program: f.Program, Cells: make([][]Probe, programs), source: strings.Split(source, "\n")}
	for _, call := range f.Func(t, "seeCell").Callers {
		if id := call.Args[0].Int(); seen[id] != nil {
			r.Cells[programOf[id]] = append(r.Cells[programOf[id]], Probe{call.Args[1], seen[id]})
		}
	}
	for _, call := range f.Func(t, "seeText").Callers {
		if id := call.Args[0].Int(); seen[id] != nil {
			r.Texts = append(r.Texts, Probe{call.Args[1], seen[id]})
		}
	}
	return r
}

// generate returns the source of a command, and the program that each of its probes lies in.
func generate(seed uint64, programs int) (source string, programOf []int) {
	var declarations, calls strings.Builder
	probes := 0
	for i := range programs {
		g := &generator{rand: rand.New(rand.NewPCG(seed, uint64(i))), out: new(strings.Builder), probes: &probes}
		g.program()
		declarations.WriteString(strings.ReplaceAll(g.out.String(), "§", strconv.Itoa(i)))
		fmt.Fprintf(&calls, "run%d()\n", i)
		programOf = append(programOf, slices.Repeat([]int{i}, probes+1-len(programOf))...)
	}
	return runtime + declarations.String() + "func main() {\n" + calls.String() + "}\n", programOf
}

// describe returns the source of the function around a probe, up to the instruction that uses it.
func (r *Run) describe(p Probe) string {
	first, last := p.Value.Func().Outermost().Pos().Line, 0
	for _, user := range p.Value.Users() {
		last = max(last, user.Pos().Line)
	}
	return strings.Join(r.source[first-1:last], "\n")
}

// A tally counts how much of what did not occur an analysis has ruled out.
type tally struct{ absent, ruledOut int }

// add notes one alias or flow that did not occur.
func (p *tally) add(ruledOut bool) {
	p.absent++
	if ruledOut {
		p.ruledOut++
	}
}

// check fails the test unless at least so many in a hundred were ruled out.
func (p *tally) check(t *testing.T, percent int) {
	t.Helper()
	t.Logf("ruled out %d of %d", p.ruledOut, p.absent)
	if p.absent == 0 || 100*p.ruledOut < percent*p.absent {
		t.Errorf("ruled out less than %d%% of what did not occur", percent)
	}
}

// CheckAliases checks that mayAlias holds of all pointers that were equal, and of few enough others.
func (r *Run) CheckAliases(t *testing.T, percent int, mayAlias func(p, q *program.Value) bool) {
	t.Helper()
	var precision tally
	for _, probes := range r.Cells {
		for i, p := range probes {
			for _, q := range probes[:i+1] {
				switch found := mayAlias(p.Value, q.Value); {
				case !p.Aliases(q):
					precision.add(!found)
				case !found:
					t.Fatalf("%s and %s were equal, in\n%s\nand\n%s", p.Value, q.Value, r.describe(p), r.describe(q))
				}
			}
		}
	}
	precision.check(t, percent)
}

// CheckFlows checks that sourcesOf gives all the sources that a text was made of, and few enough others.
func (r *Run) CheckFlows(t *testing.T, percent int, sourcesOf func(*program.Value) uint32) {
	t.Helper()
	var precision tally
	for _, p := range r.Texts {
		found := sourcesOf(p.Value)
		for n := range Sources {
			switch bit := uint32(1) << n; {
			case p.Sources()&bit == 0:
				precision.add(found&bit == 0)
			case found&bit == 0:
				t.Fatalf("<%d> flowed to %s, in\n%s", n, p.Value, r.describe(p))
			}
		}
	}
	precision.check(t, percent)
}
