// Package hosttest tests policylint in the real programs that host it: go vet, golangci-lint,
// pre-commit and a GitHub action. It is a module of its own, so that policylint does not depend on them.
//
// The tests need git, bash, pre-commit and actionlint on the PATH; .ci/run installs what is missing.
package hosttest
