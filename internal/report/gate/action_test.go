package gate_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

const actionFolder = "../../../.github/actions/gate"

func contents(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// actionlint reads an action through the workflows that use it.
func TestActionPassesActionlint(t *testing.T) {
	benchtest.Slow(t)
	bin := filepath.Join(benchtest.Conda(t, "lint"), "bin")
	// Only an action of the same repository has its inputs checked.
	workflow := regexp.MustCompile(`hpcbench/hpcbench(/.*)@\w+`).ReplaceAllString(benchtest.Blocks(t, guide, "yaml"), ".$1")
	root := t.TempDir()
	if err := os.CopyFS(root+"/.github", os.DirFS("../../../.github")); err != nil {
		t.Fatal(err)
	}
	write(t, root+"/.github/workflows/guide.yml", workflow)
	t.Chdir(root)
	shell(t, "git init -q")
	if r := benchtest.Command(t, nil, bin+"/actionlint"); r.Status != 0 {
		t.Error(r)
	}
	write(t, ".github/workflows/guide.yml", strings.Replace(workflow, "command:", "commands:", 1))
	if r := benchtest.Command(t, nil, bin+"/actionlint"); r.Status != 1 {
		t.Errorf("an input that the action lacks passes: %v", r)
	}
}

func TestActionSetsWhatItsScriptReads(t *testing.T) {
	variables := func(file, expression string) (names []string) {
		for _, m := range regexp.MustCompile(expression).FindAllStringSubmatch(contents(t, actionFolder+file), -1) {
			names = append(names, m[1])
		}
		return slices.Compact(slices.Sorted(slices.Values(names)))
	}
	set := variables("/action.yml", `(GATE_\w+): \$`)
	read := variables("/gate.sh", `\$\{(GATE_\w+):-`)
	if len(set) == 0 || !slices.Equal(set, read) {
		t.Errorf("the action sets %v, and its script reads %v", set, read)
	}
}

func shell(t *testing.T, script string) {
	t.Helper()
	if r := benchtest.Command(t, nil, "sh", "-ec", script); r.Status != 0 {
		t.Fatal(r)
	}
}

// The pull request makes B 20% slower, and is checked out without its base, as on GitHub.
func TestActionGatesAPullRequest(t *testing.T) {
	benchtest.Slow(t)
	benchtest.Program(t, "git")
	script, err := filepath.Abs(actionFolder + "/gate.sh")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	shell(t, commit+`git init -q -b main origin; cd origin
		program() { printf 'BenchmarkA 1 100 ns/op\nBenchmarkB 1 %s ns/op\n' $1 >source; commit; }
		program 100; git switch -qc change; program 120
		git clone -q --depth 1 "file://$PWD" ../checkout`)
	t.Chdir("checkout")
	for _, c := range []struct {
		input  string
		status int
		want   []string
	}{
		{"GATE_STRICT=true", 1, []string{"### FAIL: 1 regression", "| B | **regression** |", "### benchstat", "+20.00% (p=0.0"}},
		{"GATE_THRESHOLD=1%\n\nB=25%\n", 0, []string{"### PASS: 2 within"}},
		{`GATE_COMMAND=v=-1; [[ $PWD != "$GATE_OLD" ]] || v=1; echo BenchmarkA 1 9 ns/op $v B/op`, 2, []string{"### NO VERDICT: 1 undecided", "### benchstat"}},
		{"GATE_COMMAND=hpcbench run --suite none", 2, []string{"### No verdict", `"none"`}},
		{"GATE_BUILD=false", 2, []string{"the base does not build"}},
		{"GATE_BASE=", 2, []string{"set the input 'base'"}},
	} {
		summary := write(t, filepath.Join(t.TempDir(), "summary.md"), "")
		r := benchtest.Command(t, []string{"GITHUB_STEP_SUMMARY=" + summary, "GATE_BASE=main", "GATE_BUILD=cp source built",
			"GATE_COMMAND=cat built", "GATE_BUDGET=5m", c.input}, script)
		said := contents(t, summary)
		if r.Status != c.status || slices.ContainsFunc(c.want, func(text string) bool { return !strings.Contains(said, text) }) {
			t.Errorf("with %s, want status %d and %q in the summary:\n%s\n%v", c.input, c.status, c.want, said, r)
		}
	}
}
