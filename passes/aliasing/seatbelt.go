package aliasing

import (
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
)

// A Seatbelt profile is a list of rules such as (allow file-write* (subpath "/work")).
// Programs put one together from pieces, so the head of a rule and its filters are often spelled apart.
var (
	ruleHead   = regexp.MustCompile(`\((allow|deny)((?:\s+[^\s()]+)*)`)
	pathFilter = regexp.MustCompile(`\((?:subpath|literal)\s+(?:\(param\s+"(\w+)"\)|"?((?:‹[^›]*›|[^"()])+)"?\))`)
	writing    = regexp.MustCompile(`\s(file\*|file-write\*|file-write-data)`)
)

// A piece is a string that holds part of a profile.
type piece struct {
	at    *program.Value // where it is put together, or used
	texts []string
}

// A profile holds the pieces of all the profiles that a program builds.
type profile struct {
	templates
	pieces []piece // in the order of each function's instructions
	pins   bool    // some rule forbids renaming
}

// addProfiles adds the paths that the rules of Seatbelt profiles open or close to writing.
func (ms *mounts) addProfiles(s *check.Subject) {
	p := &profile{templates: templates{Subject: s}}
	p.pieces = p.spelling(func(text string) bool {
		p.pins = p.pins || strings.Contains(text, "(deny file-write-unlink")
		return ruleHead.MatchString(text) || strings.Contains(text, "(subpath") || strings.Contains(text, "(literal")
	})
	p.renderTemplates()
	for i, piece := range p.pieces {
		for _, text := range piece.texts {
			for _, head := range ruleHead.FindAllStringSubmatchIndex(text, -1) {
				if !writing.MatchString(text[head[4]:head[5]]) {
					continue
				}
				m := mount{writable: text[head[2]:head[3]] == "allow", pinned: p.pins, site: piece.at, how: "the writable directory", level: evidence.Certain}
				ms.add(m, p.pathsOf(i, text[head[0]:]), nil)
			}
		}
	}
}

// renderTemplates replaces the pieces that are templates by their output.
func (p *profile) renderTemplates() {
	for i, piece := range p.pieces {
		p.pieces[i].texts = slices.Clone(piece.texts)
		for j, text := range piece.texts {
			if strings.Contains(text, "{{") {
				p.pieces[i].texts[j] = p.render(text)
			}
		}
	}
}

// spelling returns the strings that are made with a constant which matches.
func (p *profile) spelling(matches func(string) bool) (pieces []piece) {
	for _, fn := range p.Funcs {
		first := len(pieces)
		for _, v := range fn.Values {
			if v.Op != ir.Const || v.Type.Kind != ir.String || !matches(v.Text()) {
				continue
			}
			for _, user := range v.Users() {
				pieces = append(pieces, p.pieceAt(v, user))
			}
		}
		slices.SortStableFunc(pieces[first:], func(a, b piece) int { return a.at.Seq() - b.at.Seq() })
	}
	return slices.CompactFunc(pieces, func(a, b piece) bool { return a.at == b.at && slices.Equal(a.texts, b.texts) })
}

// pieceAt returns the whole string that one use of a constant is part of.
func (p *profile) pieceAt(constant, user *program.Value) piece {
	if user.Op != ir.Binary && p.Row(user, nil, model.Format) == nil {
		return piece{user, []string{constant.Text()}}
	}
	for user.Op == ir.Binary && len(user.Users()) == 1 && user.Users()[0].Op == ir.Binary {
		user = user.Users()[0]
	}
	return piece{user, textsOf(p.Subject, user)}
}

// pathsOf returns the paths of a rule, given the rest of the text of piece number i from its head on.
func (p *profile) pathsOf(i int, rest string) []string {
	at := p.pieces[i].at
	rule, isClosed := cutRule(rest)
	filters := []string{rule}
	if isClosed && !pathFilter.MatchString(rule) {
		filters = p.filtersIn(at)
	}
	for _, next := range p.pieces[i+1:] {
		if isClosed || next.at.Func() != at.Func() || slices.ContainsFunc(next.texts, ruleHead.MatchString) {
			break
		}
		filters = append(filters, next.texts...)
	}
	var paths []string
	for _, m := range pathFilter.FindAllStringSubmatch(strings.Join(filters, " "), -1) {
		if parameter := m[1]; parameter != "" {
			paths = append(paths, p.valuesOf(parameter)...)
		} else {
			paths = append(paths, p.fill(m[2])...)
		}
	}
	return paths
}

// cutRule returns a text up to the parenthesis that closes its first, and whether there is one.
func cutRule(text string) (rule string, isClosed bool) {
	depth := 0
	for i, r := range text {
		if r == '(' {
			depth++
		}
		if r != ')' {
			continue
		}
		if depth--; depth == 0 {
			return text[:i+1], true
		}
	}
	return text, false
}

// filtersIn returns the pieces without a head that a string is made of, as by strings.Join.
func (p *profile) filtersIn(whole *program.Value) (filters []string) {
	if whole.Type.Kind != ir.String && !whole.IsCall() {
		return nil
	}
	p.Slice(valueflow.Query{Derive: true, Visit: func(step *valueflow.Step) bool {
		i := slices.IndexFunc(p.pieces, func(piece piece) bool { return piece.at == step.Value })
		if i < 0 || step.Value == whole {
			return true
		}
		if !slices.ContainsFunc(p.pieces[i].texts, ruleHead.MatchString) {
			filters = append(filters, p.Texts(step.With(step.Value))...)
		}
		return false
	}}, valueflow.Ref{Value: whole})
	return filters
}

// valuesOf returns what the command line defines a parameter of the profile as, by -D NAME=VALUE.
func (p *profile) valuesOf(parameter string) (values []string) {
	cutName := func(text string) (string, bool) {
		return strings.CutPrefix(strings.TrimPrefix(text, "-D"), parameter+"=")
	}
	for _, definition := range p.spelling(func(text string) bool { _, ok := cutName(text); return ok }) {
		for _, text := range definition.texts {
			if value, ok := cutName(text); ok {
				values = append(values, value)
			}
		}
	}
	return values
}
