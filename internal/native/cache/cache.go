// Package cache keeps files that are slow to make, such as FFTW's wisdom, in a
// folder that is private to the user.
//
// The folder is the one that the environment names, or hpcbench in the user's
// cache folder. If others can write it, or it is read-only or full, new entries go
// to a spare folder of the user's own in the temporary folder.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Variable names the environment variable that moves the cache.
const Variable = "HPCBENCH_CACHE"

// folders returns the cache's own folder, if the user has one, and then its spare.
func folders() []string {
	own := os.Getenv(Variable)
	base, err := os.UserCacheDir()
	if own == "" && err == nil {
		own = filepath.Join(base, "hpcbench")
	}
	spare := filepath.Join(os.TempDir(), Name(fmt.Sprintf("hpcbench-cache-%d-*", os.Getuid()), own))
	if own == "" {
		return []string{spare}
	}
	return []string{own, spare}
}

// Dir returns the folder that new entries go to, and why it is not the cache's
// own if it is the spare. The folder is "" if neither can be written.
func Dir() (dir string, whySpare error) {
	for _, dir := range folders() {
		err := inScratch(dir, func(scratch string) error { return os.WriteFile(filepath.Join(scratch, "trial"), []byte{0}, 0o600) })
		if err == nil {
			return dir, whySpare
		}
		whySpare = errors.Join(whySpare, err)
	}
	return "", whySpare
}

// checkPrivate refuses a folder that others can write, since code is loaded from it.
func checkPrivate(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(stat.Uid) != os.Getuid() || info.Mode().Perm()&0o022 != 0 {
		return fmt.Errorf("cache folder %s must belong to you and be writable by no one else", dir)
	}
	return nil
}

// Name returns the name of the entry that the key identifies, such as
// wisdom-3f…a1.txt for the pattern wisdom-*.txt.
func Name(pattern string, key ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	return strings.Replace(pattern, "*", hex.EncodeToString(sum[:12]), 1)
}

// Find returns the path of an entry, or "" if there is none. An entry in the
// spare folder comes first: it replaces one that could not be overwritten.
func Find(name string) string {
	for _, dir := range slices.Backward(folders()) {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil && checkPrivate(dir) == nil {
			return path
		}
	}
	return ""
}

// Store has write make an entry in a folder of its own, then moves it into the
// cache in one step, so that concurrent users see a whole entry or none. If that
// fails, Store tries once more in the spare folder. It returns the entry's path.
func Store(name string, write func(temporary string) error) (path string, err error) {
	var failures []error
	for _, dir := range folders() {
		path = filepath.Join(dir, name)
		err = inScratch(dir, func(scratch string) error {
			temporary := filepath.Join(scratch, name)
			if err := write(temporary); err != nil {
				return err
			}
			return os.Rename(temporary, path)
		})
		if err == nil {
			return path, nil
		}
		failures = append(failures, err)
	}
	return "", fmt.Errorf("cannot make %s, either in the cache (set by %s) or in TMPDIR: %w", name, Variable, errors.Join(failures...))
}

// inScratch makes a folder of the cache if need be, and calls work on an
// empty folder inside it, which it then removes.
func inScratch(dir string, work func(scratch string) error) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := checkPrivate(dir); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(dir, "partial-")
	if err != nil {
		return err
	}
	return errors.Join(work(scratch), os.RemoveAll(scratch))
}
