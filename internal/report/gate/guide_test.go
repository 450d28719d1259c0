package gate_test

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

const guide = "../../../docs/guides/gate-a-pull-request.md"

// commit is a shell function that commits all files.
const commit = "commit() { git add .; git -c user.name=A -c user.email=a@example.com commit -qm change; }\n"

// The benchmark states its own time, so that the verdict does not depend on this machine.
func TestGuideCatchesARegressionInGoTest(t *testing.T) {
	benchtest.Slow(t)
	benchtest.Program(t, "git")
	r := benchtest.Shell(t, t.TempDir(), commit+`git init -q -b main project; cd project
		go mod init example.com/project
		program() {
			echo 'package project; import "testing"' >a_test.go
			echo "func BenchmarkParse(b *testing.B) { for b.Loop() {}; b.ReportMetric($1, \"ns/op\") }" >>a_test.go
			commit
		}
		program 100; git switch -qc change; program 110
		`+benchtest.Blocks(t, guide, "sh"))
	if r.Status != 1 || !strings.Contains(r.Stdout, "regression at +10.00%") {
		t.Error(r)
	}
}
