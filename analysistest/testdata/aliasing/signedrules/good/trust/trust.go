package trust

import (
	"crypto/ed25519"
	"errors"
	"os"
)

var ErrForged = errors.New("bad signature")

// ReadSigned returns the content of name if name.sig vouches for it.
func ReadSigned(key ed25519.PublicKey, name string) ([]byte, error) {
	body, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	sig, err := os.ReadFile(name + ".sig")
	if err != nil {
		return nil, err
	}
	if !ed25519.Verify(key, body, sig) {
		return nil, ErrForged
	}
	return body, nil
}
