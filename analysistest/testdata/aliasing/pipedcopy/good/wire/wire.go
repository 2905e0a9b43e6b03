package wire

import (
	"encoding/gob"
	"log"
	"os"
)

// Feed returns the read end of a pipe that yields v.
func Feed(v any) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	go func() {
		defer w.Close()
		if err := gob.NewEncoder(w).Encode(v); err != nil {
			log.Printf("feed: %v", err)
		}
	}()
	return r, nil
}
