package words

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"":                    "",
		"_42":                 "",
		"AllowHost":           "allow host",
		"allowedIPs":          "allowed ips",
		"IPsAllowed":          "ips allowed",
		"HTTPProxy":           "http proxy",
		"byPID":               "by pid",
		"AUser":               "a user",
		"egress_v4":           "egress v",
		"sha256Sum":           "sha sum",
		"EGRESS_MODE":         "egress mode",
		"host %q: not found.": "host q not found",
		"größeÄnderung":       "größe änderung",
	} {
		if got := Split(text); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSet(t *testing.T) {
	s := Of("host rule")
	for _, test := range []struct {
		text             string
		in, starts, ends bool
	}{
		{"", false, false, false},
		{"Host", true, true, true},
		{"hostName", true, true, false},
		{"allowedHosts", true, false, true},
		{"rulesOf", true, false, false},
		{"byRuleID", true, false, false},
		{"ghost", false, false, false},
		{"hostile", false, false, false},
	} {
		if in, starts, ends := s.In(test.text), s.Starts(test.text), s.Ends(test.text); in != test.in || starts != test.starts || ends != test.ends {
			t.Errorf("got In %t, Starts %t and Ends %t, want %+v", in, starts, ends, test)
		}
	}
	if s.In() || !s.In("", "port", "rule") {
		t.Error("In must look at each of its texts")
	}
}
