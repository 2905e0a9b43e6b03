package evidence

import "testing"

func TestANameNeverCountsAgainstARole(t *testing.T) {
	for feature, row := range table {
		if row.source == name && row.weight <= 0 {
			t.Errorf("%s is read from a name, and has the weight %d", feature, row.weight)
		}
	}
}

func TestStructureAloneMakesADecisionCertain(t *testing.T) {
	var c Case
	for _, f := range []Feature{TestsRules, JudgesDestination, Asymmetry, TiedToSign} {
		if table[f].source != structure {
			t.Errorf("%s is not read from structure", f)
		}
		c.Add(f, "%s", f)
	}
	if c.Level() != Certain {
		t.Errorf("the case is %s", c.Level())
	}
}

func TestCase(t *testing.T) {
	var c Case
	expect := func(level Level, text string) {
		t.Helper()
		if c.Level() != level || c.String() != text {
			t.Errorf("got %s, %q; want %s, %q", c.Level(), c, level, text)
		}
	}
	expect(Rejected, "")
	c.Add(Asymmetry, "it withholds %s", "a dial")
	c.Add(Asymmetry, "it does so again")
	expect(Doubtful, "it withholds a dial")
	c.Add(ConstantRules, "its rules are constant")
	c.Add(ReadsKernel, "the kernel agrees")
	c.Add(TestsRules, "it tests them")
	expect(Certain, "it withholds a dial; the kernel agrees; it tests them; but its rules are constant")
	c.Add(Withdrawn, "the user says no")
	expect(Rejected, "it withholds a dial; the kernel agrees; it tests them; but its rules are constant; the user says no")
}
