package main

import "github.com/policylint/policylint/internal/analysis/program/testdata/partial/lib"

var hook func()

func main() {
	lib.Called()
	lib.New()
	hook = lib.AsValue
}

func spare() {}
