package tool

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// A CommandLine is one of the lists of arguments that a child may be started with. A helper that runs
// a container engine is one child, and has a line for each of its callers.
type CommandLine struct {
	List  *program.Value
	Doubt string // why its container may be a helper's; empty if nothing says so

	literals []*program.Value // the arrays that it is put together from
}

// IsForDoubtfulContainer reports whether an array literal of arguments goes only to command lines that have a Doubt.
func (r *Tools) IsForDoubtfulContainer(literal *program.Value) (found bool) {
	for _, c := range r.Children {
		for _, line := range c.Lines {
			if !slices.Contains(line.literals, literal) {
				continue
			}
			if line.Doubt == "" {
				return false
			}
			found = true
		}
	}
	return found
}

// commandLines returns the lines of a child, whose evidence so far may already show that it is a tool.
func (r *Tools) commandLines(c *Child, isShown bool) (lines []CommandLine) {
	seen := map[*program.Value]bool{}
	for _, arguments := range c.Arguments {
		for _, list := range builtLists(arguments, seen) {
			line := CommandLine{List: list}
			if c.Launcher != nil && c.Launcher.RunsImage() {
				box := &container{Tools: r, launcher: c.Launcher, isPastImage: map[*program.Value]bool{}}
				box.read(list)
				if line.literals = box.literals; !isShown {
					line.Doubt = box.doubt(list.Func())
				}
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// builtLists follows a list that is only passed on back to the functions that put it together.
func builtLists(list *program.Value, seen map[*program.Value]bool) (lists []*program.Value) {
	plain := list.Plain()
	if seen[plain] {
		return nil
	}
	seen[plain] = true
	var sources []*program.Value
	if plain.Op == ir.Param {
		for _, call := range plain.Func().Callers {
			sources = append(sources, call.ArgumentFor(plain))
		}
	} else if call, i := plain.Source(); call.Op == ir.Call && call.Symbol.Func != nil {
		for _, ret := range call.Symbol.Func.Returns {
			sources = append(sources, ret.Args[i])
		}
	}
	if len(sources) == 0 || slices.Contains(sources, nil) {
		return []*program.Value{list}
	}
	for _, source := range sources {
		if !source.IsZero() {
			lists = append(lists, builtLists(source, seen)...)
		}
	}
	return lists
}

// A container is what a command line of the form VERB [OPTION...] IMAGE [COMMAND...] says.
type container struct {
	*Tools
	launcher    *model.Launcher
	isPastImage map[*program.Value]bool // at the end of each list that has been read

	literals []*program.Value
	always   []string         // the options that are spelled with the verb
	options  []string         // all of them
	operands []*program.Value // of those
	images   []*program.Value
	isChosen bool // the image, a word after it or a whole list is not constant
}

// read takes in a list, and reports whether it may hold the image.
func (c *container) read(list *program.Value) (isPastImage bool) {
	list = list.Plain()
	if known, ok := c.isPastImage[list]; ok {
		return known
	}
	c.isPastImage[list] = false
	switch {
	case list.Op == ir.Phi:
		for _, arg := range list.Args {
			isPastImage = c.read(arg) || isPastImage
		}
	case list.IsBuiltin("append") && len(list.Args) == 2:
		isPastImage = c.readLiteral(list.Args[1], c.read(list.Args[0]))
	default:
		isPastImage = c.readLiteral(list, false)
	}
	c.isPastImage[list] = isPastImage
	return isPastImage
}

func (c *container) readLiteral(list *program.Value, isPastImage bool) bool {
	words, isLiteral := c.Elements(list)
	if !isLiteral {
		c.isChosen = true
	}
	if len(words) == 0 {
		return isPastImage
	}
	c.literals = append(c.literals, c.PlaceOf(list).Root)
	hasVerb := !isPastImage && slices.Contains(c.launcher.Verbs, words[0].Text())
	if hasVerb {
		words = words[1:]
	}
	for ; len(words) > 0; words = words[1:] {
		word := words[0]
		if option := c.optionIn(word); option != "" && !isPastImage {
			name, _, isJoined := strings.Cut(option, "=")
			if c.options = append(c.options, name); hasVerb {
				c.always = append(c.always, name)
			}
			if !isJoined && !c.launcher.IsSwitch(name) && len(words) > 1 {
				words = words[1:]
			}
			c.operands = append(c.operands, words[0])
			continue
		}
		if !isPastImage {
			c.images, isPastImage = append(c.images, word), true
		}
		c.isChosen = c.isChosen || word.Op != ir.Const
	}
	return isPastImage
}

// optionIn returns the constant start of a word that is an option, or "".
func (c *container) optionIn(word *program.Value) string {
	start := c.LeadingConstant(word)
	if start == nil || !strings.HasPrefix(start.Text(), "-") {
		return ""
	}
	return start.Text()
}

// doubt says why the container, whose line fn puts together, may hold no tool, or returns "".
// An image may well start an agent by itself, so a fixed one raises a doubt only if nothing else speaks for it.
func (c *container) doubt(fn *program.Func) string {
	l := c.launcher
	switch {
	case len(c.images) == 0, names.StartsTool(fn, c.images), l.Attends(c.options):
		return ""
	case l.IsPrivilegedDaemon(c.always):
		return "its container is a privileged daemon"
	case slices.ContainsFunc(c.operands, c.givesProjectOrProxy):
		return ""
	case c.isChosen, slices.ContainsFunc(c.options, func(option string) bool { return slices.Contains(l.Network, option) }):
		return ""
	}
	return "its container runs a fixed image and command, on the default network"
}

// givesProjectOrProxy reports whether the operand of an option is a proxy variable, or a path in the user's project.
func (c *container) givesProjectOrProxy(operand *program.Value) bool {
	return slices.ContainsFunc(c.Texts(valueflow.Ref{Value: operand}), func(text string) bool {
		isProject := strings.Contains(text, valueflow.WorkingDirectory) || strings.Contains(text, valueflow.RepositoryRoot)
		return isProject || strings.HasPrefix(text, ".") || isProxySetting(text)
	})
}
