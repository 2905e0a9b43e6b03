// Package jaildb keeps the network rules of each jail on disk.
package jaildb

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"
)

var bucket = []byte("rules")

// Attempt is reported by the platform hook for each outbound connection.
type Attempt struct {
	PID      int
	CgroupID uint64
	Host     string
	Port     uint16
}

type ruleSet struct {
	Hosts []string `json:"hosts"`
	Ports []uint16 `json:"ports"`
}

type Store struct{ db *bolt.DB }

func Open(path string) (*Store, error) {
	db, err := bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	return &Store{db}, nil
}

// Allowed reports whether the attempt may proceed.
func (s *Store) Allowed(a Attempt) (bool, error) {
	if a.PID <= 0 {
		return false, errors.New("jaildb: incomplete event")
	}
	key := binary.BigEndian.AppendUint64(nil, a.CgroupID)
	var rs ruleSet
	err := s.db.View(func(tx *bolt.Tx) error {
		b := tx.Bucket(bucket)
		if b == nil {
			return errors.New("jaildb: not initialised")
		}
		raw := b.Get(key)
		if raw == nil {
			return nil
		}
		return json.Unmarshal(raw, &rs)
	})
	if err != nil {
		return false, err
	}
	return slices.Contains(rs.Hosts, a.Host) && slices.Contains(rs.Ports, a.Port), nil
}
