// Package suites lists what hpcbench measures. Each subpackage is one suite.
package suites

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/datatype"
	"github.com/hpcbench/hpcbench/suites/fft"
	"github.com/hpcbench/hpcbench/suites/gemm"
	"github.com/hpcbench/hpcbench/suites/reduce"
	"github.com/hpcbench/hpcbench/suites/scan"
	"github.com/hpcbench/hpcbench/suites/sort"
	"github.com/hpcbench/hpcbench/suites/transfer"
	"github.com/hpcbench/hpcbench/suites/vector"
)

// All returns the suites, in the order of reports.
func All() []*bench.Suite {
	return []*bench.Suite{
		sort.Suite,
		scan.Suite,
		reduce.Suite,
		datatype.Suite,
		transfer.Suite,
		gemm.Suite,
		fft.Suite,
		vector.Suite,
	}
}
