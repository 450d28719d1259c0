package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// stale returns the generated files that differ from what the runs give.
func stale(t *testing.T, root string) (paths []string) {
	t.Helper()
	files, err := generate(root)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, _ := os.ReadFile(filepath.Join(root, path)); string(got) != want {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func TestReadmeIsFresh(t *testing.T) {
	const root = "../.."
	text, _ := os.ReadFile(filepath.Join(root, readme))
	if recorded, _ := filepath.Glob(filepath.Join(root, runs, "*.txt")); recorded == nil && !strings.Contains(string(text), plot) {
		t.Skip("no run is recorded, and the README shows none")
	}
	if paths := stale(t, root); paths != nil {
		t.Errorf("%v: stale; go run ./tools/readme remakes them", paths)
	}
}

func TestANewRunMakesThemStaleUntilRefreshed(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(path, text string) {
		if err := os.MkdirAll(runs, 0o777); err != nil || os.WriteFile(path, []byte(text), 0o666) != nil {
			t.Fatal("cannot write", path)
		}
	}
	const run = "cpu: Some CPU\n# hpcbench = 1\n# date = today\nBenchmarkSort/impl=go/type=u32/n=1 1 1 ns/op 1 keys/s\nBenchmarkSort/impl=go/type=u32/n=8 1 2 ns/op 4 keys/s\n"
	write(readme, "before\n"+begin+"\n"+end+"\nafter\n")
	for _, label := range []string{"one", "two"} {
		write(runs+"/"+label+".txt", run+"PASS\n")
		if paths := stale(t, "."); !slices.Equal(paths, []string{readme, plot}) {
			t.Errorf("with run %s, only %v are stale", label, paths)
		}
		if err := refresh("."); err != nil || stale(t, ".") != nil {
			t.Fatalf("still stale after a refresh (%v)", err)
		}
	}
	text, _ := os.ReadFile(readme)
	for _, want := range []string{"before\n" + begin, "| Sort, u32 | 4.000 keys/s (go, n=8; may be in cache) |", "| Processor | Some CPU |", end + "\nafter\n"} {
		if !strings.Contains(string(text), want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if image, _ := os.ReadFile(plot); xml.Unmarshal(image, &svg) != nil || !slices.Contains(svg.Texts, "go on two") {
		t.Errorf("the plot is\n%s", image)
	}
	write(runs+"/cut.txt", run)
	if err := refresh("."); err == nil || !strings.Contains(err.Error(), "cut.txt is not a whole run") {
		t.Errorf("a run that was cut short: %v", err)
	}
}
