package tool

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

func (w *childWeigher) setsProxy(env *valueflow.Write) bool {
	return MentionsProxy(env.At.Func()) || slices.ContainsFunc(w.Words(valueflow.Ref{Value: env.Value}), isProxySetting)
}

// MentionsProxy reports whether fn, or a function that it calls, spells a proxy variable.
func MentionsProxy(fn *program.Func) bool {
	spells := func(fn *program.Func) bool {
		return slices.ContainsFunc(fn.Values, func(v *program.Value) bool { return v.Op == ir.Const && isProxySetting(v.Text()) })
	}
	for _, v := range fn.Values {
		if v.Op == ir.Call && v.Symbol.Func != nil && spells(v.Symbol.Func) {
			return true
		}
	}
	return spells(fn)
}

func isProxySetting(text string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(text), "=")
	return name == "HTTP_PROXY" || name == "HTTPS_PROXY" || name == "ALL_PROXY"
}
