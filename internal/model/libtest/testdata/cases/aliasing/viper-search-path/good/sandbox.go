// Package sandbox lets viper search for its rules.
package sandbox

import (
	"fmt"
	"net"
	"os/exec"
	"slices"

	"github.com/spf13/viper"
)

type Sandbox struct {
	Allowed []string
}

func Run(workspace, tool string) (*Sandbox, error) {
	s := &Sandbox{}
	viper.SetConfigName("agent")
	viper.AddConfigPath("/etc/agent")
	theme := viper.New()
	theme.AddConfigPath(workspace)
	theme.ReadInConfig()
	if err := viper.ReadInConfig(); err != nil {
		return nil, err
	}
	if err := viper.Unmarshal(s); err != nil {
		return nil, err
	}

	return s, exec.Command("bwrap", "--bind", workspace, workspace, tool).Run()
}

func (s *Sandbox) Dial(host string) (net.Conn, error) {
	if !slices.Contains(s.Allowed, host) {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}
