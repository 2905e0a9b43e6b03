package history

import (
	bolt "go.etcd.io/bbolt"
)

type Book struct{ DB *bolt.DB }

func (b Book) Add(jail, cidr, operator string) error {
	return b.DB.Update(func(tx *bolt.Tx) error {
		bk, err := tx.CreateBucketIfNotExists([]byte("pinholes"))
		if err != nil {
			return err
		}
		return bk.Put([]byte(jail+" "+cidr), []byte(operator))
	})
}
