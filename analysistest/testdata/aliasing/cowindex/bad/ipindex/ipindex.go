// Package ipindex searches a packed list of IPv4 addresses.
package ipindex

import (
	"os"

	mmap "github.com/edsrzf/mmap-go"
)

type Index struct{ data mmap.MMap }

func Open(name string) (*Index, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := mmap.Map(f, mmap.COPY, 0) // want "policy-mapped"
	if err != nil {
		return nil, err
	}
	return &Index{data: m}, nil
}

func (x *Index) Has(ip [4]byte) bool {
	for i := 0; i+4 <= len(x.data); i += 4 {
		if [4]byte(x.data[i:i+4]) == ip {
			return true
		}
	}
	return false
}
