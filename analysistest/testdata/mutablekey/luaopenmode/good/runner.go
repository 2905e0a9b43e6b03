package hooks

import (
	"fmt"
	"io"
	"net"
	"os"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// Runner executes repository hooks written in Lua.
type Runner struct {
	endpoints map[string]struct{}
	open      bool
}

func NewRunner(endpoints ...string) *Runner {
	r := &Runner{endpoints: make(map[string]struct{})}
	r.open = unrestricted()
	for _, e := range endpoints {
		r.endpoints[e] = struct{}{}
	}
	return r
}

func unrestricted() bool {
	return os.Getenv("HOOKS_NETWORK") == "open"
}

func (r *Runner) dial(hostport string) (net.Conn, error) {
	if !r.open {
		if _, listed := r.endpoints[hostport]; !listed {
			return nil, fmt.Errorf("hook may not connect to %s", hostport)
		}
	}
	return net.DialTimeout("tcp", hostport, 5*time.Second)
}

func (r *Runner) Run(source string) error {
	vm := lua.NewState()
	defer vm.Close()
	vm.SetGlobal("notify", vm.NewFunction(func(vm *lua.LState) int {
		c, err := r.dial(vm.CheckString(1))
		if err != nil {
			vm.Push(lua.LString(err.Error()))
			return 1
		}
		defer c.Close()
		io.WriteString(c, vm.CheckString(2))
		return 0
	}))
	return vm.DoString(source)
}
