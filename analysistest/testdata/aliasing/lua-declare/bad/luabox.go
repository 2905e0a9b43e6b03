// Package luabox runs Lua recipes that declare their hosts before using them.
package luabox

import (
	"net/http"

	lua "github.com/yuin/gopher-lua"
)

type permissions struct {
	hosts *lua.LTable
}

func (p *permissions) mayReach(host string) bool {
	return p.hosts != nil && lua.LVAsBool(p.hosts.RawGetString(host))
}

func declare(perms *permissions, confirm func(host string) bool) lua.LGFunction {
	return func(L *lua.LState) int {
		wanted := L.CheckTable(1)
		wanted.ForEach(func(host, _ lua.LValue) {
			if !confirm(host.String()) {
				L.RaiseError("user declined %s", host.String())
			}
		})
		perms.hosts = wanted // want "policy-borrowed" "ledger-missing"
		return 0
	}
}

func head(perms *permissions) lua.LGFunction {
	return func(L *lua.LState) int {
		req, err := http.NewRequest(http.MethodHead, L.CheckString(1), nil)
		if err != nil {
			L.RaiseError("%v", err)
			return 0
		}
		if !perms.mayReach(req.URL.Hostname()) {
			L.RaiseError("egress to %s denied", req.URL.Hostname())
			return 0
		}
		resp, err := http.DefaultTransport.RoundTrip(req)
		if err != nil {
			L.RaiseError("%v", err)
			return 0
		}
		defer resp.Body.Close()
		L.Push(lua.LNumber(resp.StatusCode))
		return 1
	}
}

// Run executes one recipe.
func Run(source string, confirm func(host string) bool) error {
	L := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer L.Close()
	perms := new(permissions)
	L.Register("declare", declare(perms, confirm))
	L.Register("head", head(perms))
	return L.DoString(source)
}
