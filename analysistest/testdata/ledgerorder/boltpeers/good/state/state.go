package state

import (
	"time"

	bolt "go.etcd.io/bbolt"
)

var peers = []byte("peers")

type DB struct{ kv *bolt.DB }

func Open(path string) (*DB, error) {
	kv, err := bolt.Open(path, 0o600, &bolt.Options{
		Timeout:        time.Second,
		NoFreelistSync: true,
	})
	if err != nil {
		return nil, err
	}
	return &DB{kv}, nil
}

func (d *DB) PutPeer(ip [4]byte, approver string) error {
	return d.kv.Update(func(tx *bolt.Tx) error {
		b, err := tx.CreateBucketIfNotExists(peers)
		if err != nil {
			return err
		}
		return b.Put(ip[:], []byte(approver))
	})
}
