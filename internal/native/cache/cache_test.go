package cache

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// isolate gives the cache and its spare new folders, and returns the first and the parent of the second.
func isolate(t *testing.T) (own, temporary string) {
	t.Helper()
	own, temporary = t.TempDir(), t.TempDir()
	t.Setenv(Variable, own)
	t.Setenv("TMPDIR", temporary)
	if err := os.Chmod(own, 0o700); err != nil {
		t.Fatal(err)
	}
	return own, temporary
}

func writing(text string, result error) func(string) error {
	return func(path string) error { return errors.Join(os.WriteFile(path, []byte(text), 0o600), result) }
}

func TestAFolderThatOthersCanWriteIsPassedOver(t *testing.T) {
	own, temporary := isolate(t)
	if err := errors.Join(os.Chmod(own, 0o770), writing("planted", nil)(filepath.Join(own, "entry"))); err != nil {
		t.Fatal(err)
	}
	if path := Find("entry"); path != "" {
		t.Errorf("%s is trusted", path)
	}
	if dir, whySpare := Dir(); !strings.HasPrefix(dir, temporary) || whySpare == nil {
		t.Errorf("the folder is %s: %v", dir, whySpare)
	}
}

func TestAFullFolderKeepsItsEntriesAndNewOnesGoToTheSpare(t *testing.T) {
	own, temporary := isolate(t)
	old, err := Store("old", writing("old", nil))
	if err != nil {
		t.Fatal(err)
	}
	path, err := Store("new", func(path string) error {
		if strings.HasPrefix(path, own) {
			return syscall.ENOSPC
		}
		return writing("new", nil)(path)
	})
	if err != nil || !strings.HasPrefix(path, temporary) || Find("new") != path || Find("old") != old {
		t.Errorf("the entries are %q and %q: %v", Find("old"), Find("new"), err)
	}
}

func TestAFailedStoreKeepsTheOldEntry(t *testing.T) {
	own, _ := isolate(t)
	name := Name("entry-*.txt", "ab", "c")
	if name == Name("entry-*.txt", "a", "bc") {
		t.Fatalf("two keys share %s", name)
	}
	_, first := Store(name, writing("whole", nil))
	_, second := Store(name, writing("half", os.ErrClosed))
	if first != nil || !errors.Is(second, os.ErrClosed) {
		t.Fatal("Store does not pass on its writer's result")
	}
	entries, _ := os.ReadDir(own)
	if text, _ := os.ReadFile(Find(name)); string(text) != "whole" || len(entries) != 1 {
		t.Errorf("the cache holds %q in %v", text, entries)
	}
}
