// Package results reads and writes results files, which are in the Go benchmark
// format, so that benchstat reads ours and we read those of go test -bench.
// It also reads go test -json, Google Benchmark's JSON, and the logs of the OSU
// Micro-Benchmarks and of nccl-tests.
package results

// The variables by which hpcbench gate instructs hpcbench run.
const (
	// CasesVariable names a file with the cases that are still wanted, one a
	// line, or with none if all are. It asks for one round, in the results
	// format on the standard output.
	CasesVariable = "HPCBENCH_GATE_CASES"
	// RoundVariable is 1 in the first run of a command, 2 in the next, and so on.
	// Work that need be done only once belongs in round 1.
	RoundVariable = "HPCBENCH_GATE_ROUND"
	// SampleTimeVariable is how long to measure for one sample, as a Go duration.
	SampleTimeVariable = "HPCBENCH_GATE_SAMPLE_TIME"
)
