// Package settings reads the operator's switches.
package settings

import "os"

// Mode returns "observe" if requests are not to be refused, as when a new tool is tried out.
func Mode() string {
	return os.Getenv("AGENT_MODE")
}
