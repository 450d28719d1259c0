package benchtest

import (
	"os"
	"testing"
)

// Golden fails the test unless a file holds the text. With HPCBENCH_TEST_UPDATE
// set, it writes the text there.
func Golden(t testing.TB, path, text string) {
	t.Helper()
	if os.Getenv("HPCBENCH_TEST_UPDATE") != "" {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if text != string(want) {
		t.Errorf("the output differs from %s; HPCBENCH_TEST_UPDATE=1 makes that file:\n%s", path, text)
	}
}
