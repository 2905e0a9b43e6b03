package acl

import "strings"

// List holds the domain suffixes that each class of step may use.
type List struct{ classes map[string][]string }

func New(classes map[string][]string) *List { return &List{classes} }

func (l *List) Check(class, host string) bool {
	for _, suffix := range l.classes[class] {
		if strings.HasSuffix("."+host, "."+suffix) {
			return true
		}
	}
	return false
}
