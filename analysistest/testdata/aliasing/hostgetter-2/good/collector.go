package collector

import (
	"fmt"

	"example.com/corpus/aliasing/hostgetter-2/good/internal/broker"
	"example.com/corpus/aliasing/hostgetter-2/good/sdk"
)

func Boot(upstreams string, exporters ...sdk.ExporterPlugin) error {
	b := broker.New(upstreams)
	for _, e := range exporters {
		if err := e.Start(b); err != nil {
			return fmt.Errorf("start %s: %w", e.Name(), err)
		}
	}
	return nil
}
