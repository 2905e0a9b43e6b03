package model

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/policylint/policylint/internal/text/suggest"
	"github.com/policylint/policylint/internal/text/yamlfile"
)

// A Constant is an integer, or the name of one that depends on the platform, such as SYS_SECCOMP.
type Constant struct {
	Name  string
	Value int64 // if it has no name
}

// UnmarshalText reads a number, or one of the names in constants.yml.
func (c *Constant) UnmarshalText(text []byte) error {
	word := string(text)
	if n, err := strconv.ParseInt(word, 0, 64); err == nil {
		*c = Constant{Value: n}
		return nil
	}
	if _, ok := constants()[word]; !ok {
		return suggest.Unknown("constant", word, slices.Sorted(maps.Keys(constants())))
	}
	*c = Constant{Name: word}
	return nil
}

//go:embed constants.yml
var constantFile []byte

// constants holds the values of each name, by GOOS/GOARCH or, where all architectures agree, by GOOS.
var constants = sync.OnceValue(func() (table map[string]map[string]int64) {
	if err := yamlfile.Decode("constants.yml", constantFile, &table); err != nil {
		panic(err)
	}
	return table
})

// For returns s with the constants of a platform, such as "darwin/arm64". The default is linux/amd64.
func (s *Set) For(platform string) *Set { return &Set{rows: s.rows, platform: platform} }

// Values returns the values of those named constants that the set's platform has.
func (s *Set) Values(names ...string) (values []int64) {
	platform := cmp.Or(s.platform, "linux/amd64")
	system, _, _ := strings.Cut(platform, "/")
	for _, name := range names {
		if n, ok := constants()[name][platform]; ok {
			values = append(values, n)
		} else if n, ok := constants()[name][system]; ok {
			values = append(values, n)
		}
	}
	return values
}

// resolve returns rows with numbers in place of names. It leaves out a row whose mask the platform lacks.
func (s *Set) resolve(rows []*Row) (resolved []*Row) {
	for _, row := range rows {
		mask := s.numbers([]Constant{row.MaskAsWritten})
		if len(mask) == 0 {
			continue
		}
		each := *row
		each.Mask, each.When = mask[0].Value, slices.Clone(row.When)
		for i, c := range row.When {
			each.When[i].Is, each.When[i].Not = s.numbers(c.Is), s.numbers(c.Not)
		}
		// A condition that is left with nothing to be cannot hold.
		if !slices.ContainsFunc(each.When, Condition.isEmpty) {
			resolved = append(resolved, &each)
		}
	}
	return resolved
}

func (s *Set) numbers(list []Constant) (numbers []Constant) {
	for _, c := range list {
		if c.Name == "" {
			numbers = append(numbers, c)
			continue
		}
		for _, n := range s.Values(c.Name) {
			numbers = append(numbers, Constant{Value: n})
		}
	}
	return numbers
}

// A Condition holds when an operand is one of some integers, or may be something other than some.
type Condition struct {
	Operand Operand    `yaml:"operand"`
	Is      []Constant `yaml:"is"`
	Not     []Constant `yaml:"not"`
}

func (c Condition) isEmpty() bool { return len(c.Is)+len(c.Not) == 0 }

// Holds judges the condition by the values that its operand is shown to take, and whether it takes no others.
func (c Condition) Holds(values []int64, complete bool) bool {
	if len(c.Is) == 0 && !complete {
		return true
	}
	return slices.ContainsFunc(values, func(n int64) bool {
		isWanted := len(c.Is) == 0 || slices.Contains(c.Is, Constant{Value: n})
		return isWanted && !slices.Contains(c.Not, Constant{Value: n})
	})
}
