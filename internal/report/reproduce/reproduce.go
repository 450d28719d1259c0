// Package reproduce turns each group of failures into a bug report: a stand-alone program,
// and a page of Markdown to paste upstream.
//
// The case's adapter writes the program. This package builds it on the library that failed and
// runs it (confirm.go), and writes the page (page.go), which holds no private data (private.go).
package reproduce

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
)

// A Folder is where the reports go.
type Folder struct {
	path string
	// version is hpcbench's.
	version string
}

// Open makes a folder if need be, and checks that files can be written there.
func Open(path, version string) (*Folder, error) {
	if path == "" {
		return nil, errors.New("--reproduce needs the name of a folder")
	}
	f := &Folder{path: path, version: version}
	err := os.MkdirAll(path, 0o777)
	if err == nil {
		err = f.withScratch(func(string) {})
	}
	if err != nil {
		return nil, fmt.Errorf("--reproduce %s: %w", path, err)
	}
	return f, nil
}

// withScratch calls use with a temporary folder. That lies within this one, and not in
// /tmp, which the other hosts of a job do not share.
func (f *Folder) withScratch(use func(scratch string)) error {
	absolute, err := filepath.Abs(f.path)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(absolute, ".build-")
	if err != nil {
		return err
	}
	use(scratch)
	return os.RemoveAll(scratch)
}

// A bug is a group of failures on its way to a report.
type bug struct {
	harness.Reproduction
	harness *harness.Harness
	outcome *harness.Outcome
	group   *harness.Group
	// name is that of its files, without an extension.
	name    string
	program bench.Program
	finding finding
}

// Write writes the files of each group, and sets its Reproducer and Confirmation. Once the context
// has ended, it still writes them, but runs nothing.
func (f *Folder) Write(ctx context.Context, h *harness.Harness, o *harness.Outcome) error {
	for i, g := range o.Groups {
		h.Progress.Show(fmt.Sprintf("writing bug report %d of %d", i+1, len(o.Groups)), 0)
		b := &bug{Reproduction: h.Reproduction(o, g), harness: h, outcome: o, group: g}
		if err := f.write(ctx, b); err != nil {
			return fmt.Errorf("--reproduce %s: %w", f.path, err)
		}
	}
	return nil
}

func (f *Folder) write(ctx context.Context, b *bug) error {
	var unwritten error
	b.program, unwritten = b.newProgram()
	var err error
	b.name, err = f.freeName(b.title(), b.program.Extension)
	if err != nil {
		return err
	}
	page := filepath.Join(f.path, b.name+".md")
	shown := page
	if unwritten != nil {
		b.finding = finding{verdict: noProgram, reason: unwritten.Error()}
	} else {
		shown = filepath.Join(f.path, b.name+b.program.Extension)
		b.program.Source = b.heading() + b.program.Source
		if err := os.WriteFile(shown, []byte(b.program.Source), 0o666); err != nil {
			return err
		}
		if err := f.withScratch(func(scratch string) { b.finding = b.confirm(ctx, scratch) }); err != nil {
			return err
		}
	}
	b.group.Reproducer = shown
	b.group.Confirmation = b.finding.String()
	return os.WriteFile(page, []byte(b.page(f.version)), 0o666)
}

func (b *bug) newProgram() (bench.Program, error) {
	adapter := b.group.Shrunk.Item.Adapter
	switch {
	case b.Case.OnDevice() || adapter.Impl.Over != nil:
		return bench.Program{}, errors.New("hpcbench writes none for a job that works in the memory of GPUs")
	case adapter.Reproduce == nil && adapter.Impl.Distributed():
		return bench.Program{}, errors.New("the case runs an algorithm in Go on the library, whose own calls the suites Transfer, Reduce and Datatype check")
	case adapter.Reproduce == nil:
		return bench.Program{}, errors.New("the implementation has no form in C")
	}
	return adapter.Reproduce(b.Failure)
}

// title says in a few words what the bug is.
func (b *bug) title() string {
	if b.group.Fault != nil {
		return b.library() + " " + b.group.Fault.Name
	}
	return b.library() + " " + b.Case.Suite() + " " + b.Property
}

// headline is a sentence on it.
func (b *bug) headline() string {
	if b.group.Fault != nil {
		return b.library() + ": " + b.group.Fault.Summary
	}
	return fmt.Sprintf("%s fails a case of %s: %s.", b.library(), b.Case.Suite(), b.Property)
}

var nonWord = regexp.MustCompile(`[^a-z0-9.]+`)

// freeName makes a title into a name that no page and no program in the folder has.
func (f *Folder) freeName(title, extension string) (string, error) {
	const longest = 80
	stem := nonWord.ReplaceAllString(strings.ToLower(title), "-")
	stem = strings.Trim(stem[:min(len(stem), longest)], "-.")
	for n := 1; ; n++ {
		name := stem
		if n > 1 {
			name = fmt.Sprint(stem, "-", n)
		}
		free := true
		for _, file := range []string{name + ".md", name + extension} {
			_, err := os.Lstat(filepath.Join(f.path, file))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return "", err
			}
			free = free && err != nil
		}
		if free {
			return name, nil
		}
	}
}
