package spec

type Manifest struct {
	ID      string
	Version string
	Needs   Needs
}

type Needs struct {
	Domains []string
}

type Plugin interface {
	Manifest() *Manifest
	Start(get func(url string) ([]byte, error)) error
}
