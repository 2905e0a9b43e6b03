// Package wire defines the messages that a sandboxed shell sends.
package wire

type FetchArgs struct {
	Session string `json:"session"`
	Cwd     string `json:"cwd"`
	URL     string `json:"url"`
}

type FetchReply struct {
	Status int    `json:"status"`
	Body   []byte `json:"body"`
}
