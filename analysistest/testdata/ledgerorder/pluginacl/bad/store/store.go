package store

import (
	"encoding/binary"
	"encoding/json"
	"time"

	bolt "go.etcd.io/bbolt"
)

type Row struct {
	Host string    `json:"host"`
	When time.Time `json:"when"`
}

type Store struct{ db *bolt.DB }

func Wrap(db *bolt.DB) *Store { return &Store{db: db} }

func (s *Store) Put(r Row) error {
	val, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return s.db.Update(func(tx *bolt.Tx) error {
		b := tx.Bucket([]byte("grants"))
		seq, err := b.NextSequence()
		if err != nil {
			return err
		}
		return b.Put(binary.BigEndian.AppendUint64(nil, seq), val)
	})
}
