package report

import (
	"io"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/finding"
)

// SARIF writes the report as a SARIF 2.1.0 log, without suppressed findings.
func SARIF(w io.Writer, r Report) error {
	return Encode(w, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs: []sarifRun{{
			Tool: sarifTool{sarifDriver{Name: "policylint", Version: r.Version, Rules: Convert(rule.All(), describe)}},
			Invocations: []sarifInvocation{{
				Successful:    !slices.ContainsFunc(r.Errors, func(e Error) bool { return !e.Tolerated }),
				Notifications: notifications(r),
			}},
			Bases:      bases(r.Root),
			ColumnKind: "utf16CodeUnits",
			Results:    Convert(r.Findings, toResult),
			Properties: r.withoutNull(),
		}},
	})
}

func bases(root string) map[string]sarifArtifact {
	if root == "" {
		return nil
	}
	return map[string]sarifArtifact{"%SRCROOT%": {URI: fileURI(strings.TrimSuffix(root, "/") + "/")}}
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()
}

func notifications(r Report) []sarifNotification {
	errors := Convert(r.Errors, func(e Error) sarifNotification { return sarifNotification{e.level(), literal(e.String())} })
	return append(errors, Convert(r.Warnings, func(text string) sarifNotification { return sarifNotification{"warning", literal(text)} })...)
}

// sarifLevels gives a severity's level, and a score in the middle of the range that GitHub gives the same name.
var sarifLevels = map[finding.Severity]struct{ level, score string }{
	finding.SeverityHigh:   {"error", "8.0"},
	finding.SeverityMedium: {"warning", "5.5"},
	finding.SeverityLow:    {"note", "2.0"},
}

// rating returns the properties by which a viewer ranks a rule or a result. A score would make a bad directive a security alert.
func rating(id string, s finding.Severity, c finding.Confidence) sarifProperties {
	if id == rule.BadDirective {
		return sarifProperties{Precision: c.String()}
	}
	return sarifProperties{Precision: c.String(), SecuritySeverity: sarifLevels[s].score}
}

// pageLink matches a link to another page of the manual, which a viewer could not follow.
var pageLink = regexp.MustCompile(`\[([^\]]+)\]\([\w./-]+\.md(?:#[\w-]+)?\)`)

func describe(r rule.Rule) sarifRule {
	properties := rating(r.ID, r.Severity, finding.ConfidenceHigh)
	properties.Tags = []string{"security", r.Pass}
	if r.ID == rule.BadDirective {
		properties.Tags = []string{r.Pass}
	}
	page := pageLink.ReplaceAllString(r.Page(), "$1")
	return sarifRule{
		ID:         r.ID,
		Short:      sarifMessage{Text: r.Summary()},
		Full:       sarifMessage{Text: r.Reason()},
		Help:       sarifMessage{Text: page, Markdown: page},
		Default:    sarifConfiguration{Level: sarifLevels[r.Severity].level},
		Properties: properties,
	}
}

func toResult(f Finding) sarifResult {
	properties := rating(f.Rule, f.Severity, f.Confidence)
	properties.Remedy, properties.Severity, properties.Confidence = f.Remedy, f.Severity.String(), f.Confidence.String()
	result := sarifResult{
		RuleID:       f.Rule,
		RuleIndex:    slices.Index(rule.IDs(), f.Rule),
		Level:        sarifLevels[f.Severity].level,
		Message:      literal(f.title()),
		Locations:    []sarifLocation{{Physical: physical(f.Location)}},
		Fingerprints: map[string]string{"policylint/v1": f.Fingerprint, "policylint/key/v1": f.Key},
		Properties:   properties,
	}
	if len(f.Trace) > 0 {
		steps := Convert(f.Trace, func(s Step) sarifFlowStep {
			return sarifFlowStep{sarifLocation{physical(s.Location), literal(s.Message)}}
		})
		result.CodeFlows = []sarifCodeFlow{{[]sarifThreadFlow{{steps}}}}
	}
	return result
}

func physical(l Location) sarifPhysical {
	region := sarifRegion{StartLine: max(l.Line, 1), StartColumn: l.Column}
	if l.Source != "" {
		before := strings.TrimPrefix(l.Source[:l.offset()], "\ufeff")
		region.StartColumn = len(utf16.Encode([]rune(before))) + 1
	}
	artifact := sarifArtifact{URI: (&url.URL{Path: l.File}).String(), Base: "%SRCROOT%"}
	if filepath.IsAbs(l.File) { // on another volume than the working directory
		artifact = sarifArtifact{URI: fileURI(l.File)}
	}
	return sarifPhysical{artifact, region}
}

var (
	placeholder    = regexp.MustCompile(`\{\d+\}|\{\{|\}\}`)
	escapeBraces   = strings.NewReplacer("{", "{{", "}", "}}")
	escapeBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

// literal keeps a viewer from taking Go code in text for a link, [a](b), or a
// placeholder, {0}. Other text is left alone, since not all viewers unescape.
func literal(text string) sarifMessage {
	if strings.Contains(text, "](") {
		text = escapeBrackets.Replace(text)
	}
	if placeholder.MatchString(text) {
		text = escapeBraces.Replace(text)
	}
	return sarifMessage{Text: text}
}
