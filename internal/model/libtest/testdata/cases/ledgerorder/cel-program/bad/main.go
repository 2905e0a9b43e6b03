package egress

import (
	"errors"
	"net"
	"net/http"

	"github.com/google/cel-go/cel"
)

type Guard struct{ rule cel.Program }

func (g *Guard) Dial(host string) (net.Conn, error) {
	out, _, err := g.rule.Eval(map[string]any{"host": host})
	if err != nil {
		return nil, err
	}
	if out.Value() != true {
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host)
}
func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	env, _ := cel.NewEnv()
	ast, _ := env.Compile(r.FormValue("rule"))
	rule, err := env.Program(ast)
	if err != nil {
		return
	}
	g.rule = rule // want ledger-missing
}
