package candidates

import "log"

type EgressRules struct{ allowed map[string]bool }

// Only names speak of a destination, and its result is a table.
func (e *EgressRules) Merge(hosts []string) (kept []string) { // want doubtful
	for _, host := range hosts {
		if !e.allowed[host] {
			log.Print("denied: ", host)
			continue
		}
		kept = append(kept, host)
	}
	return kept
}
