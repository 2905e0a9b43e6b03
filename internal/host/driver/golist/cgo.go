package golist

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Source is a Go file that exists only in memory.
type Source struct {
	Path string
	Text []byte
}

// RunCgo returns the Go files that cgo makes of the package's CgoFiles.
//
// It runs the tool itself, which only asks the C compiler about the names that the package uses.
// The go command would also compile the C code of the package and of all that it imports.
func (t Target) RunCgo(ctx context.Context, p *Package, env []string) ([]Source, error) {
	// With several threads, cgo stops at whichever file fails first, and its error differs from run to run.
	c := Command{Dir: p.Dir, Env: slices.Concat(env, []string{"GOOS=" + t.GOOS, "GOARCH=" + t.GOARCH, "CC=" + t.CC, "GOMAXPROCS=1"})}
	flags, err := t.compilerFlags(ctx, c, p)
	if err != nil {
		return nil, err
	}
	out, err := os.MkdirTemp("", "policylint")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(out)
	args := slices.Concat([]string{"-objdir", out, "-importpath", p.Path(), "--"}, flags, p.Abs(p.CgoFiles))
	if _, err := c.exec(ctx, filepath.Join(t.GOTOOLDIR, "cgo"), args...); err != nil {
		return nil, err
	}
	names := []string{"_cgo_gotypes.go"}
	for _, name := range p.CgoFiles {
		names = append(names, strings.TrimSuffix(name, ".go")+".cgo1.go")
	}
	var sources []Source
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(out, name))
		if err != nil {
			return nil, err
		}
		sources = append(sources, Source{filepath.Join(p.Dir, name), text})
	}
	return sources, nil
}

// compilerFlags returns the user's flags, and those of the package that bear on declarations.
func (t Target) compilerFlags(ctx context.Context, c Command, p *Package) ([]string, error) {
	flags := slices.Concat(p.CgoCPPFLAGS, p.CgoCFLAGS)
	libraries := slices.DeleteFunc(slices.Clone(p.CgoPkgConfig), func(name string) bool { return !isOperand(name) })
	if len(libraries) > 0 {
		out, err := c.exec(ctx, t.PKG_CONFIG, append([]string{"--cflags", "--"}, libraries...)...)
		if err != nil {
			return nil, err
		}
		flags = append(flags, fields(string(out))...)
	}
	return slices.Concat(fields(t.CGO_CPPFLAGS+" "+t.CGO_CFLAGS), declarationFlags(flags)), nil
}

var (
	flagWithOperand = regexp.MustCompile(`^(-[DUIFx]|-isystem|-idirafter|-iquote|-include|-isysroot|--sysroot|-arch)$`)
	flagAlone       = regexp.MustCompile(`^(-[DU][A-Za-z_]\w*(=[^@]*)?|(-[IF]|--sysroot=)[^@-].*|--?std=[\w+]+|-pthread|-ansi|-nostdinc|` +
		`-m(32|64|arch=[\w.+-]+|macosx-version-min=[\d.]+|(no-)?(sse|ssse|avx|aes|ms-bitfields)[\w.]*)|` +
		`-f(no-)?((un)?signed-char|short-(enums|wchar)|pack-struct|ms-extensions|blocks|modules|objc-arc|openmp))$`)
)

// declarationFlags keeps the flags that change what a header declares.
// The others do not matter here, and some would let the linted code run a program.
func declarationFlags(flags []string) (kept []string) {
	for i, flag := range flags {
		switch {
		case flagAlone.MatchString(flag):
			kept = append(kept, flag)
		case flagWithOperand.MatchString(flag) && i+1 < len(flags) && isOperand(flags[i+1]):
			kept = append(kept, flag, flags[i+1])
		}
	}
	return kept
}

// isOperand reports whether a program would take word neither for a flag nor for a file of flags.
func isOperand(word string) bool { return word != "" && word[0] != '-' && word[0] != '@' }

var field = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// fields splits a list of flags as the go command does, where quotes may stand around a whole one.
func fields(list string) []string {
	words := field.FindAllString(list, -1)
	for i, word := range words {
		if len(word) > 1 && strings.ContainsAny(word[:1], `"'`) {
			words[i] = word[1 : len(word)-1]
		}
	}
	return words
}
