package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hpcbench/hpcbench/internal/accept"
	"github.com/hpcbench/hpcbench/internal/accept/show"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/report"
)

const (
	acceptPage     = "report.html"
	acceptFindings = "findings.jsonl"
)

// An acceptFolder is that of accept -o. Each of its files is replaced in one step.
type acceptFolder struct {
	path       string
	provenance report.Provenance
}

// newAcceptFolder checks that a folder can be written. It returns nil for "".
func newAcceptFolder(path string, provenance report.Provenance) (*acceptFolder, error) {
	if path == "" {
		return nil, nil
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, rootCause(err))
	}
	if err := refuseUsersFiles(path); err != nil {
		return nil, err
	}
	_, err := newOutputFile(filepath.Join(path, acceptPage))
	return &acceptFolder{path, provenance}, err
}

// refuseUsersFiles guards the files whose names users give to their own, such as a list
// of hosts. They are an earlier acceptance's only if its findings are beside them.
func refuseUsersFiles(folder string) error {
	if _, err := os.Stat(filepath.Join(folder, acceptFindings)); err == nil {
		return nil
	}
	for _, name := range []string{"exclude", "hosts.txt", "links.txt", "job.txt", "load.csv"} {
		path := filepath.Join(folder, name)
		if _, err := os.Stat(path); err == nil {
			return fmt.Errorf("%s is not from an acceptance, and would be lost; give -o a folder of its own", path)
		}
	}
	return nil
}

// write replaces the files. One that this acceptance has nothing for is removed, since
// it would be taken for a part of it.
func (f *acceptFolder) write(o *accept.Outcome, r *show.Report) (err error) {
	if f == nil {
		return nil
	}
	load := r.LoadCSV
	if r.Load == nil {
		load = nil
	}
	for _, file := range []struct {
		name string
		emit func(io.Writer) error
	}{
		{acceptPage, r.HTML},
		{acceptFindings, r.JSON},
		{"junit.xml", r.JUnit},
		// This has no .txt, since compare takes those of a folder for results.
		{"exclude", r.ExcludeList},
		{"hosts.txt", f.results(o.OnHosts(), o.Cut == "")},
		{"links.txt", f.results(o.OnLinks(), o.Cut == "")},
		{"job.txt", f.results(o.OnJob(), o.Cut == "")},
		{"load.csv", load},
	} {
		err = errors.Join(err, replace(filepath.Join(f.path, file.name), file.emit))
	}
	return err
}

func (f *acceptFolder) results(o *harness.Outcome, finished bool) func(io.Writer) error {
	if len(o.Results) == 0 {
		return nil
	}
	return func(w io.Writer) error {
		_, err := w.Write(report.File(o, f.provenance, finished))
		return err
	}
}

// replace gives a file what emit writes, or removes it if emit is nil.
func replace(path string, emit func(io.Writer) error) error {
	if emit == nil {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	var text bytes.Buffer
	file, err := newOutputFile(path)
	if err == nil {
		err = emit(&text)
	}
	if err != nil {
		return err
	}
	return file.write(text.Bytes())
}
