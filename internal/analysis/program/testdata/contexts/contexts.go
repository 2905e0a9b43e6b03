package contexts

func store(host string) {}

func wrap(host string) { store(host) }

func forward(host string) {
	wrap(host)
	wrap(host)
}

func derive(host string) {
	wrap("www." + host)
	wrap("api." + host)
}

func swap(a, b string) {
	wrap(a)
	wrap(b)
}

func recurse(host string) {
	recurse("www." + host)
}
