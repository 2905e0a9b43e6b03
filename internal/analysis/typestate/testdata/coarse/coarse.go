package coarse

func infeasible() {}

func Branch(a bool) {
	if a {
		if !a {
			infeasible()
		}
	}
}
