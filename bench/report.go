//go:build unix

package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	growthLimit = 12   // what ten times as much may cost, in time and in memory
	hostLimit   = 1.25 // against the same host with an idle analyzer
)

// cpuLimit is what a module of some size may cost with an empty analysis cache.
func cpuLimit(lines int) time.Duration {
	return max(10*time.Second, 20*time.Second*time.Duration(lines)/100_000)
}

// A report holds the rows of the tables.
type report struct {
	scenarios, sizes, hosts, growth [][]string
	exceeded                        bool
}

func (r *report) addScenario(m *module, s scenario, ours, theirs cost) {
	r.scenarios = append(r.scenarios, []string{
		m.String(), s.name,
		seconds(ours.cpu) + " / " + seconds(theirs.cpu), r.ratio(int64(ours.cpu), int64(theirs.cpu), s.cpuLimit),
		mebibytes(ours.peak) + " / " + mebibytes(theirs.peak), r.ratio(ours.peak, theirs.peak, s.peakLimit),
		seconds(ours.wall) + " / " + seconds(theirs.wall),
	})
}

func (r *report) addSize(m *module, c cost) {
	budget := "kept"
	if m.exhausted {
		budget, r.exceeded = "**exhausted**", true
	}
	limit := cpuLimit(m.lines)
	r.sizes = append(r.sizes, []string{m.String(), seconds(c.cpu) + " / " + seconds(limit), r.ratio(int64(c.cpu), int64(limit), 1), mebibytes(c.peak), budget})
}

func (r *report) addHost(m *module, host string, first, second, idle cost) {
	r.hosts = append(r.hosts, []string{
		m.name, host, seconds(first.cpu) + " / " + seconds(idle.cpu), r.ratio(int64(first.cpu), int64(idle.cpu), hostLimit), mebibytes(first.peak), seconds(second.cpu),
	})
}

func (r *report) addGrowth(what string, before, after cost) {
	r.growth = append(r.growth, []string{
		what,
		seconds(before.cpu) + " / " + seconds(after.cpu), r.ratio(int64(after.cpu), int64(before.cpu), growthLimit),
		mebibytes(before.peak) + " / " + mebibytes(after.peak), r.ratio(after.peak, before.peak, growthLimit),
	})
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
	printTable(w, r.sizes, "Module", "CPU s, empty analysis cache / allowed", "Ratio (limit)", "Peak MiB", "Budget")
	printTable(w, r.growth, "Generated module", "CPU s, before / after", "Ratio (limit)", "Peak MiB", "Ratio (limit)")
	printTable(w, r.hosts, "Module", "Host", "CPU s, first run, policylint / idle", "Ratio (limit)", "Peak MiB", "CPU s, nothing changed")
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
