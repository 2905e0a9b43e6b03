package main

import "net/rpc"

// Greeter is what a client may call.
type Greeter interface{ Greet(name string, reply *string) error }

type service struct{}

func (*service) Greet(string, *string) error {
	runs() // want live
	return nil
}

// It is no part of the interface as which the service is registered.
func (*service) Prepare() { runs() } // want at set-up

func register(g Greeter) { rpc.Register(g) }

func init() {
	s := new(service)
	s.Prepare()
	register(s)
}
