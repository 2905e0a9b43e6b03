package wire

// Fetch is sent by a sandboxed agent before it downloads anything.
type Fetch struct {
	URL string
	Cwd string
}

type Answer struct {
	Decision string
	Body     []byte
}
