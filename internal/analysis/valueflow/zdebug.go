package valueflow

import (
	"fmt"
	"os"
	"runtime"
	"sort"
	"strconv"
	"strings"
)

var zmin, _ = strconv.Atoi(os.Getenv("Z"))
var ztotal = map[string][2]int{}

func ztop(m map[string]int, n int) {
	var ks []string
	for k := range m {
		ks = append(ks, k)
	}
	sort.Slice(ks, func(i, j int) bool { return m[ks[i]] > m[ks[j]] })
	for _, k := range ks[:min(n, len(ks))] {
		fmt.Printf("      %7d %s\n", m[k], k)
	}
}

func ZReport() {
	m := map[string]int{}
	sum := 0
	for k, v := range ztotal {
		m[fmt.Sprintf("x%d %s", v[1], k)] = v[0]
		sum += v[0]
	}
	if sum > 0 {
		fmt.Println("steps", sum)
	}
	ztop(m, 14)
}

var zshown int

func (w *slicer) zstat(from int) {
	if zmin == 0 {
		return
	}
	var pcs [40]uintptr
	fr := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs[:])])
	var who []string
	for len(who) < 3 {
		f, more := fr.Next()
		name := f.Function[strings.LastIndex(f.Function, "/")+1:]
		if !strings.HasPrefix(name, "valueflow.") && !strings.HasPrefix(name, "slices.") && !strings.HasPrefix(name, "memo.") && !strings.Contains(name, ".func") && !strings.HasPrefix(name, "runtime") || strings.Contains(name, "spell") && len(who) == 0 {
			who = append(who, name[strings.LastIndex(name, ".")+1:])
		}
		if !more {
			break
		}
	}
	k := strings.Join(who, "<")
	if w.edge != nil {
		k = "LABELS " + k
	}
	n := len(w.queue) - from
	ztotal[k] = [2]int{ztotal[k][0] + n, ztotal[k][1] + 1}
	if w.edge != nil && len(w.queue) > 200000 {
		from, n = 0, len(w.queue)
	}
	if n < zmin || zshown >= 1 {
		return
	}
	zshown++
	fmt.Println("SLICE", n, k, w.queue[from].Value.Func(), w.queue[from].Value.Pos())
	paths, funcs, kinds := map[string]int{}, map[string]int{}, map[string]int{}
	vals := map[any]bool{}
	for _, s := range w.queue[from:] {
		paths[s.Path.String()]++
		if s.cell == nil {
			funcs[s.Value.Func().String()]++
			vals[s.Value] = true
		}
		kinds[fmt.Sprint("cell=", s.cell != nil, " framed=", s.Frame != nil, " len=", s.Path.Len())]++
	}
	fmt.Println("   paths", len(paths), "values", len(vals), "summaries", len(w.summaries))
	ztop(kinds, 6)
	ztop(paths, 6)
	ztop(funcs, 8)
	var last *Step
	for _, s := range w.queue[from : from+n/2] {
		if s.cell == nil {
			last = s
		}
	}
	prev := ""
	ch := last.Chain()
	for i := len(ch) - 1; i >= 0; i-- {
		s := ch[i]
		if t := s.Value.Func().String() + s.Path.String(); t != prev {
			fmt.Printf("        <- via%d m%d %s:%d %s %.40s %s\n", s.Via, s.Mark, s.Value.Pos().File, s.Value.Pos().Line, s.Value.Func(), s.Value, s.Path)
			prev = t
		}
	}
}

func ZChain(last *Step) {
	prev := ""
	ch := last.Chain()
	for i := len(ch) - 1; i >= 0; i-- {
		s := ch[i]
		if t := s.Value.Func().String() + s.Path.String(); t != prev || s.Via != Same {
			fmt.Printf("        <- via%d m%d w=%v %s:%d %s %.40s %s\n", s.Via, s.Mark, s.Within, s.Value.Pos().File, s.Value.Pos().Line, s.Value.Func(), s.Value, s.Path)
			prev = t
		}
	}
}
