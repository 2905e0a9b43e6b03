package settings

import (
	"cmp"
	"os"
)

// Region is the data residency region of this deployment.
func Region() string {
	return cmp.Or(os.Getenv("EXPORT_REGION"), "eu")
}
