// Package settings gives access to the host's configuration.
package settings

import "os"

// String returns an accessor for one setting.
func String(name, fallback string) func() string {
	return func() string {
		value, ok := os.LookupEnv(name)
		if !ok {
			return fallback
		}
		return value
	}
}
