package pointsto

var AnalyzeWithin = analyze
