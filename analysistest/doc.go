// Package analysistest holds the tests of all passes together.
//
// The module in testdata is a corpus of small runtimes, laid out as PASS/NAME/bad
// and PASS/NAME/good. A line that the case's pass must report ends in a comment
// such as
//
//	// want "key-env"
//
// and that pass must report no other line. The cases are model-labelled.
package analysistest
