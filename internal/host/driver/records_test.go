package driver_test

import (
	"fmt"
	"testing"

	"github.com/policylint/policylint/internal/host/driver"
)

// TestManyWaysToOneLedger has more records than a proof tells apart. They must be judged as a few are.
func TestManyWaysToOneLedger(t *testing.T) {
	for _, ways := range []int{2, 40} {
		t.Run(fmt.Sprint(ways), func(t *testing.T) {
			t.Parallel()
			tree := sandbox(t, journalledPolicy+"func (p *EgressPolicy) audit(host string, kind int) error {\nswitch kind {\n"+
				repeat(ways, `case %[1]d: return p.journal.Record("tool%[2]d", host)`)+`}
				return p.journal.Record("other", host)
			}

			func (p *EgressPolicy) GrantAudited(host string, kind int) error {
				if err := p.audit(host, kind); err != nil { return err }
				p.hosts[host] = true
				return nil
			}

			func (p *EgressPolicy) GrantUnchecked(host string, kind int) {
				p.audit(host, kind)
				p.hosts[host] = true // want ledger-unchecked
			}

			func (p *EgressPolicy) GrantThenAudit(host string, kind int) error {
				p.hosts[host] = true // want ledger-late
				return p.audit(host, kind)
			}`)
			result := run(t, driver.Request{Dir: tree.Dir})
			tree.Expect(sites(tree, result))
			expectErrors(t, result)
		})
	}
}
