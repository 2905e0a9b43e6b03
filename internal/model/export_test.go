package model

var (
	Effects = effects
	Classes = classes
	Sources = sources
	Timings = timings
)
