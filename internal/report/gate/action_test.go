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
	workflows := regexp.MustCompile(`hpcbench/hpcbench(/.*)@\w+`).ReplaceAllString(benchtest.Blocks(t, guide, "yaml"), ".$1")
	workflow, history, _ := strings.Cut(workflows, "name: history\n")
	root := t.TempDir()
	if err := os.CopyFS(root+"/.github", os.DirFS("../../../.github")); err != nil {
		t.Fatal(err)
	}
	write(t, root+"/.github/workflows/guide.yml", workflow)
	write(t, root+"/.github/workflows/guide-history.yml", history)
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

// Each push is checked out afresh, as on GitHub. The fourth makes B 20% slower.
func TestActionKeepsAHistory(t *testing.T) {
	benchtest.Slow(t)
	benchtest.Program(t, "git")
	folder, err := filepath.Abs(actionFolder)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	// Only the first push goes through gate.sh, which takes long to build its tools.
	r := benchtest.Shell(t, dir, commit+`git init -q -b main origin
		for push in 1 2 3 4 5 6; do
			time=$((push < 4 ? 100 : 120))
			(cd origin; printf 'BenchmarkA 1 100 ns/op\nBenchmarkB 1 %s ns/op\n%s\n' $time $push >source; commit)
			git clone -q --depth 1 "file://$PWD/origin" checkout$push
			mkdir work$push
			script=history.sh
			[ $push != 1 ] || script=gate.sh
			(cd checkout$push; GITHUB_STEP_SUMMARY=$PWD/../summary$push.md "$ACTION/$script" "$PWD/../work$push")
		done
		git -C origin rev-parse main~2 >culprit
		git -C origin ls-tree -r --name-only results >kept
		cd checkout6
		! GATE_COMMAND='echo nothing' "$ACTION/history.sh" "$(mktemp -d -p ..)" || exit 1
		! GATE_HISTORY=main "$ACTION/history.sh" "$(mktemp -d -p ..)" || exit 1
		git -C ../origin ls-tree -r --name-only results | cmp - ../kept`,
		"ACTION="+folder, "GATE_HISTORY=results", "GATE_BASE=", "GATE_BUILD=cp source built", "GATE_COMMAND=cat built",
		"RUNNER_TEMP="+dir, "GITHUB_OUTPUT="+dir+"/outputs", "GITHUB_STEP_SUMMARY=")
	if r.Status != 0 || !strings.Contains(r.Stderr, "printed no results") || !strings.Contains(r.Stderr, "holds more than a history") {
		t.Fatal(r)
	}
	culprit := strings.TrimSpace(contents(t, dir+"/culprit"))
	if summary := contents(t, dir+"/summary6.md"); !strings.Contains(summary, "Step at "+culprit[:12]) || !strings.Contains(summary, "+20.0%") {
		t.Errorf("want a step at %s in\n%s", culprit, summary)
	}
	_, page, _ := strings.Cut(contents(t, dir+"/outputs"), "history-page=")
	page, _, _ = strings.Cut(page, "\n")
	if strings.Count(contents(t, dir+"/kept"), "\n") != 6 || !strings.Contains(contents(t, page), "<svg") {
		t.Error("want 6 files in the branch, and a page with plots")
	}
}
