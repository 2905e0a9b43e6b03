package lib

var Default = forVariable()

func forVariable() int { return 1 }

func Called() { func() { indirect() }() }

func indirect() {}

func AsValue() {}

func Unused() { func() { behindUnused() }() }

func behindUnused() {}

type Made struct{}

func New() *Made { return &Made{} }

func (*Made) Uncalled() { behindMethod() }

func behindMethod() {}

type NeverMade struct{}

func (*NeverMade) Method() {}
