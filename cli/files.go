package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a line. The first object in the output of a check may list all its cases.
const longestLine, longestObject = 1 << 20, 512 << 20

// eachLine visits the lines of a list, without blank ones and comments. The
// path - is standard input.
func eachLine(path string, visit func(where, line string) error) error {
	in := os.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // it was only read
		in = file
	}
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longestObject)
	lines.Split(scanLines)
	number := 1
	for ; lines.Scan(); number++ {
		if line := strings.TrimSpace(lines.Text()); line != "" && line[0] != '#' {
			if err := visit(fmt.Sprintf("%s:%d", path, number), line); err != nil {
				return err
			}
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is too long; the limit is 1 MiB, or 512 MiB for an object of JSON", path, number)
	} else if err != nil {
		return err
	}
	return nil
}

// scanLines is [bufio.ScanLines], but a carriage return alone ends a line too.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if len(data) > longestLine && data[0] != '{' && !bytes.ContainsAny(data[:longestLine], "\r\n") {
		return 0, nil, bufio.ErrTooLong
	}
	// A return at the very end may be half of a CRLF that is yet to be read.
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// An outputFile is a file that is known to be writable, and is not yet touched.
type outputFile struct {
	path string
	// inPlace is set for a device, a pipe, or a file in a folder that is not ours.
	inPlace bool
}

func newOutputFile(path string) (*outputFile, error) {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		err = errors.New("it is a folder")
	case err == nil:
		err = unix.Access(path, unix.W_OK)
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	if link, err := os.Lstat(path); err == nil && !link.Mode().IsRegular() {
		target, err := filepath.EvalSymlinks(path)
		if err != nil || isStream(path) {
			return &outputFile{path, true}, nil
		}
		path = target
	}
	// Writing one byte beside the file shows a full disk too.
	trial, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err == nil {
		_, err = trial.WriteString("\n")
		err = errors.Join(err, trial.Cleanup())
	}
	writableInPlace := info != nil && errors.Is(err, fs.ErrPermission)
	if cause, ok := errors.AsType[*fs.PathError](err); ok && !writableInPlace {
		return nil, fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	return &outputFile{path, err != nil}, nil
}

// isStream reports whether a path names a device, a pipe, or a stream such as /dev/stdout.
func isStream(path string) bool {
	link, err := os.Lstat(path)
	if err != nil || link.Mode().IsRegular() {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/")
}

// rootCause strips an error of the name of a temporary file.
func rootCause(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}

// write replaces the file in one step, so that a failure leaves the old one whole.
func (f *outputFile) write(text []byte) error {
	if f.inPlace {
		return os.WriteFile(f.path, text, 0o666)
	}
	return renameio.WriteFile(f.path, text, 0o666, renameio.WithTempDir(filepath.Dir(f.path)))
}
