package figures

import (
	"regexp"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

var verified = regexp.MustCompile(`(\d+) verified`)

// commandsTable times whole commands by the wall clock. Each runs twice, and the
// first run fills the caches.
func commandsTable(t *table.Table) {
	t.Header("command", "cases", "time")
	for _, command := range []string{"list --suite all", "doctor", "run --suite all", "run --preset quick", "check --suite all"} {
		args := strings.Fields(command)
		if args[0] == "check" {
			args = append(args, "--new-only")
		}
		benchtest.Hpcbench(t, nil, args...)
		start := time.Now()
		r := benchtest.Hpcbench(t, nil, args...)
		took := time.Since(start)
		if r.Status != 0 {
			t.Fatal(r)
		}
		cases := ""
		if match := verified.FindStringSubmatch(r.Stdout + r.Stderr); match != nil {
			cases = match[1]
		}
		t.Row("`"+command+"`", cases, sidebyside.Time(took.Seconds()))
	}
}
