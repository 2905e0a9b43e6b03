package yamlfile

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type colour string

func (c *colour) UnmarshalText(text []byte) error {
	if string(text) != "red" {
		return errors.New("not a colour")
	}
	*c = colour(text)
	return nil
}

type Common struct {
	Name string `yaml:"name"`
}

type sample struct {
	Common `yaml:",inline"`
	Strict bool             `yaml:"strict"`
	Count  *int             `yaml:"count"`
	Hosts  []string         `yaml:"hosts"`
	Paint  map[colour][]int `yaml:"paint"`
	Parts  []sample         `yaml:"parts"`
}

const plain = "name: é\nstrict: true\nhosts:\n  - a\n"

func TestSpellingsAgree(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(plain)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	want := sample{Common: Common{"é"}, Strict: true, Hosts: []string{"a"}}
	for name, text := range map[string]string{
		"plain":           plain,
		"byte order mark": "\ufeff" + plain,
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(plain, "\n", "\r"),
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"markers":         "---\n" + plain + "---\n# end\n",
		"JSON":            `{"name": "é", "strict": true, "hosts": ["a"]}`,
		"lone scalar":     "name: é\nstrict: yes\nhosts: a\nparts:\n",
		"merge":           "<<: {name: é, strict: false}\nstrict: true\nhosts: [a]\n",
	} {
		var got sample
		if err := Decode("f.yml", []byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAliasToScalarServesAsList(t *testing.T) {
	var got sample
	err := Decode("f.yml", []byte("name: &n a\nhosts: *n\n"), &got)
	if want := (sample{Common: Common{"a"}, Hosts: []string{"a"}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEmptyFileChangesNothing(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "---\n", "{}"} {
		got := sample{Strict: true}
		if err := Decode("f.yml", []byte(text), &got); err != nil || !got.Strict {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestErrors(t *testing.T) {
	multiplying := "k0: &k0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		multiplying += fmt.Sprintf("k%d: &k%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*k%d,", i-1), 8))
	}
	for _, test := range []struct{ text, want string }{
		{"name: a\nstrikt: true", `f.yml:2: unknown key "strikt"; did you mean "strict"?`},
		{"parts:\n- name: a\n  Hosts: []", `f.yml:3: unknown key "Hosts"; did you mean "hosts"?`},
		{"zzz: 1", "out of: count, hosts, name, paint, parts, strict"},
		{"name: a\r\n\r\nname: b", `f.yml:3: the key "name" is already set on line 1`},
		{"name: a\n---\nname: b", "f.yml:2: a second YAML document"},
		{"strict: maybe", `f.yml:1: "strict" must be true or false, not "maybe"`},
		{"count: 1.5", `"count" must be a whole number`},
		{"hosts: {a: b}", `"hosts" must be a list`},
		{"hosts:\n- a\n-\n", `f.yml:3: "hosts" has an empty entry`},
		{"hosts:\n- !a b", "put quotes around a value that starts with !"},
		{"hosts:\n- **/x", `f.yml:2: invalid YAML: did not find expected alphabetic or numeric character, at "- **/x"`},
		{"hosts:\n\t- a", `"\t- a"`},
		{"```yaml\nname: a\n```", "at \"```yaml\""},
		{"name:\u00a0a\nstrict: true", `"name:\u00a0a"`},
		{"paint:\n  red: [1]\n  blue: [2]", "f.yml:3: not a colour"},
		{"- a", `the file must be "key: value" pairs, not a list`},
		{"strict: true\nname: \xe9", "save the file as UTF-8"},
		{"n\x00a\x00", "save the file as UTF-8"},
		{strings.Repeat("#", MaxSize+1), "larger than the limit of 1 MiB"},
		{"parts: " + strings.Repeat("[", 40) + strings.Repeat("]", 40), "limit of 32 levels"},
		{strings.Repeat("[", 20_000), "limit of 32 levels"},
		{"parts: &p [{parts: *p}]", "limit of 32 levels"},
		{multiplying, "limit of 200000 values"},
	} {
		err := Decode("f.yml", []byte(test.text), new(sample))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %s", test.text, err, test.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{plain, "paint: {red: 1}", "parts: [&a {count: 1}, {<<: [*a]}]", "\xff\xfen\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := Decode("f.yml", data, new(sample)); err != nil && !strings.HasPrefix(err.Error(), "f.yml:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
