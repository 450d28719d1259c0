package gate

import (
	"os"
	"regexp"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// patternVariable holds the wanted cases as a value for go test's -bench. It is
// empty if all are wanted.
const patternVariable = "HPCBENCH_GATE_PATTERN"

// filterVariable is Google Benchmark's default for --benchmark_filter.
const filterVariable = "BENCHMARK_FILTER"

// longestSelector keeps an expression within what a variable, and C++'s std::regex, can hold.
const longestSelector = 8 << 10

// selectors returns the variables by which go test and Google Benchmark learn of
// the wanted cases. Their expressions may match other cases too.
func selectors(cases []string) []string {
	var forGo, forGoogle []string
	for _, name := range cases {
		// go test matches each level on its own, before it adds the suffix for GOMAXPROCS.
		levels := strings.Split("Benchmark"+results.TrimProcs(name), "/")
		for i, level := range levels {
			levels[i] = "^" + regexp.QuoteMeta(level)
		}
		forGo = append(forGo, strings.Join(levels, "$/")+"(-[0-9]+)?$")
		forGoogle = append(forGoogle, "^"+looseExpression(name)+"$")
	}
	pattern := strings.Join(forGo, "|")
	if len(cases) == 0 || len(pattern) > longestSelector {
		return []string{patternVariable + "="}
	}
	variables := []string{patternVariable + "=" + pattern}
	// In place of the user's own filter, a loose one could add cases that the first round lacked.
	if os.Getenv(filterVariable) == "" {
		variables = append(variables, filterVariable+"="+strings.Join(forGoogle, "|"))
	}
	return variables
}

var punctuation = regexp.MustCompile(`[^A-Za-z0-9]+`)

// looseExpression returns an expression for a name that needs no escapes, which differ
// among the builds of Google Benchmark. An underscore may stand for spaces.
func looseExpression(name string) string { return punctuation.ReplaceAllLiteralString(name, ".+") }
