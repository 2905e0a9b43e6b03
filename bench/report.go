//go:build unix

package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// growthLimit is what ten times the code may cost, in time and in memory.
const growthLimit = 12

// A report holds the rows of three tables.
type report struct {
	scenarios, hosts, growth [][]string
	exceeded                 bool
}

func (r *report) addScenario(m *module, s scenario, ours, theirs cost) {
	r.scenarios = append(r.scenarios, []string{
		fmt.Sprintf("%s, %d lines", m.name, m.lines), s.name,
		seconds(ours.cpu) + " / " + seconds(theirs.cpu), r.ratio(int64(ours.cpu), int64(theirs.cpu), s.cpuLimit),
		mebibytes(ours.peak) + " / " + mebibytes(theirs.peak), r.ratio(ours.peak, theirs.peak, s.peakLimit),
		seconds(ours.wall) + " / " + seconds(theirs.wall),
	})
}

func (r *report) addHost(m *module, host string, first, second, staticcheck cost) {
	r.hosts = append(r.hosts, []string{
		m.name, host, seconds(first.cpu), r.ratio(int64(first.cpu), int64(staticcheck.cpu), 0), mebibytes(first.peak), seconds(second.cpu),
	})
}

func (r *report) addGrowth(small, large *module, before, after cost) {
	r.growth = [][]string{
		{"lines", fmt.Sprint(small.lines), fmt.Sprint(large.lines), r.ratio(int64(large.lines), int64(small.lines), 0)},
		{"CPU s", seconds(before.cpu), seconds(after.cpu), r.ratio(int64(after.cpu), int64(before.cpu), growthLimit)},
		{"peak MiB", mebibytes(before.peak), mebibytes(after.peak), r.ratio(after.peak, before.peak, growthLimit)},
	}
}

// ratio formats a/b with its limit, unless that is 0, and notes if it is exceeded.
func (r *report) ratio(a, b int64, limit float64) string {
	switch ratio := float64(a) / float64(b); {
	case limit == 0:
		return fmt.Sprintf("%.2f", ratio)
	case ratio > limit:
		r.exceeded = true
		return fmt.Sprintf("**%.2f** (over %g)", ratio, limit)
	default:
		return fmt.Sprintf("%.2f (%g)", ratio, limit)
	}
}

func (r *report) print(w io.Writer) {
	printTable(w, r.scenarios, "Module", "Run", "CPU s, policylint / staticcheck", "Ratio (limit)", "Peak MiB", "Ratio (limit)", "Wall s")
	printTable(w, r.growth, "Generated module", "Small", "Large", "Ratio (limit)")
	printTable(w, r.hosts, "Module", "Host", "CPU s, first run", "Against staticcheck", "Peak MiB", "CPU s, nothing changed")
}

func printTable(w io.Writer, rows [][]string, header ...string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(w, "\n| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows {
		fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()) }

func mebibytes(n int64) string { return fmt.Sprint(n >> 20) }
