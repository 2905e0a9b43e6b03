package paths

type Rule struct{ Host string }

type Owner struct{ Name string }

type Policy struct {
	Rules  []Rule
	Owners map[Rule]*Owner
	Extra  any
}

func Use(p Policy) Policy { return p }
