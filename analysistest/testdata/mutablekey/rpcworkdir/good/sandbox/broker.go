package sandbox

import (
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/rpc"
	"net/rpc/jsonrpc"
	"net/url"

	"example.com/corpus/mutablekey/rpcworkdir/good/wire"
)

type Scope struct {
	Root  string
	Hosts map[string]bool
}

type Broker struct{ sessions map[string]Scope }

// NewBroker also returns the session secret for each scope.
func NewBroker(scopes []Scope) (*Broker, []string) {
	b := &Broker{sessions: map[string]Scope{}}
	var secrets []string
	for _, s := range scopes {
		secret := rand.Text()
		b.sessions[secret] = s
		secrets = append(secrets, secret)
	}
	return b, secrets
}

func (b *Broker) admits(args *wire.FetchArgs, u *url.URL) bool {
	s, ok := b.sessions[args.Session]
	return ok && s.Hosts[u.Hostname()]
}

func (b *Broker) Fetch(args *wire.FetchArgs, reply *wire.FetchReply) error {
	req, err := http.NewRequest(http.MethodGet, args.URL, nil)
	if err != nil {
		return err
	}
	if !b.admits(args, req.URL) {
		slog.Warn("fetch refused", "url", args.URL, "cwd", args.Cwd)
		return errors.New("host is outside this scope")
	}
	res, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	reply.Status = res.StatusCode
	reply.Body, err = io.ReadAll(res.Body)
	return err
}

func Serve(b *Broker, conn io.ReadWriteCloser) error {
	srv := rpc.NewServer()
	if err := srv.Register(b); err != nil {
		return err
	}
	srv.ServeCodec(jsonrpc.NewServerCodec(conn))
	return nil
}
