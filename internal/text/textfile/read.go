// Package textfile reads the files that people edit, and replaces files atomically.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file's content, up to one byte more than limit:
// enough for Normalize to refuse a huge file that was never read in full.
func Read(name string, limit int) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, int64(limit)+1))
}

// Normalize returns data as UTF-8 with no byte order mark.
// It accepts UTF-16 that starts with a mark, and refuses more than limit bytes.
func Normalize(data []byte, limit int) ([]byte, error) {
	if len(data) > limit {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}
