package sandbox

type Tool interface{ Run(hosts []string) }

type Sandbox struct{ allowed []string }

func (s *Sandbox) AllowHost(host string) bool {
	for _, allowed := range s.allowed {
		if allowed == host {
			return true
		}
	}
	return false
}

func (s *Sandbox) Invoke(t Tool) {
	t.Run(s.allowed)
}
