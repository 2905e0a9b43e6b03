// Package libtest holds the tests that compare the built-in models with the sources of the libraries that they describe.
//
// It is a module of its own, so that the project's other tests download none of those libraries.
package libtest
