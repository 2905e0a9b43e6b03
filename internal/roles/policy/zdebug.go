package policy

func (r *Enforcement) ZCase(c *Check) string { return r.caseOf(c).String() }
func (r *Enforcement) ZRelays() (s []string) {
	rs := r.findRelays()
	for _, f := range rs.funcs {
		s = append(s, f.String())
	}
	return
}
