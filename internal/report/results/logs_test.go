package results_test

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// summary spells each case of a file with its first time and rate.
func summary(f *results.File) string {
	var lines []string
	for _, c := range f.Cases {
		words := []string{c.Name}
		if c.Failed {
			words = append(words, "FAIL")
		}
		for _, unit := range c.Units() {
			words = append(words, fmt.Sprintf("%.4g", c.Values(unit)[0]), strings.Replace(unit, results.TimeUnit, "ns", 1))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "\n")
}

const osuLatency = `
# OSU MPI Latency Test v7.4
# Datatype: MPI_CHAR.
# Size       Avg Latency(us)
0                       1.25
8                       2.00
`

func TestReadOSU(t *testing.T) {
	const job = "# ranks = 5\n# nodes = 1\n"
	for _, c := range []struct{ log, want string }{
		{osuLatency, "Transfer/impl=mpi/call=pingpong/n=0/ranks=2/nodes=? 1250 ns\nTransfer/impl=mpi/call=pingpong/n=8/ranks=2/nodes=? 2000 ns 4e+06 B/s"},
		{"# nodes = 2\n# OSU MPI Bandwidth Test v5.3.2\n# Size      Bandwidth (MB/s)\n1000 500.00\n",
			"Transfer/impl=mpi/call=stream/n=1000/ranks=2/nodes=2 2000 ns 5e+08 B/s"},
		{job + "# OSU MPI-CUDA Bi-Directional Bandwidth Test\n# Send Buffer on DEVICE (D) and Receive Buffer on DEVICE (D)\n# Size Bandwidth (MB/s)\n1000 500.00\n",
			"Transfer/impl=mpi/call=bistream/n=1000/memory=device/ranks=2 2000 ns 5e+08 B/s"},
		{job + "# OSU MPI Multiple Bandwidth / Message Rate Test v7.4\n# [ pairs: 4 ] [ window size: 64 ]\n# Size MB/s Messages/s\n8 16.00 2000000.00\n",
			"Transfer/impl=mpi/call=stream/n=8/ranks=8 2000 ns 1.6e+07 B/s\nTransfer/impl=mpi/call=messagerate/n=8/ranks=8 2000 ns 2e+06 msg/s"},
		{"# OSU MPI Barrier Latency Test v7.4\n# Avg Latency(us)\n             3.50\n", "Transfer/impl=mpi/call=barrier/n=0/ranks=?/nodes=? 3500 ns"},
		{job + "# OSU MPI All-to-Allv Personalized Exchange Latency Test v7.4\n# Size Avg Latency(us) Min Latency(us) Max Latency(us) Iterations\n100 2.00 1.00 3.00 1000\n",
			"Transfer/impl=mpi/call=alltoallv/n=100/ranks=5 2000 ns 2e+08 B/s"},
		{job + "# OSU MPI Non-Blocking Broadcast Latency Test v7.4\n# Overall = Coll. Init + Compute + MPI_Test + MPI_Wait\n\n" +
			"# Size Overall(us) Compute(us) Pure Comm.(us) Overlap(%)\n100 9.00 5.00 4.00 0.00\n",
			"Transfer/impl=mpi/call=bcast/n=100/mode=nonblocking/ranks=5 4000 ns 2.5e+07 B/s"},
		{job + "# OSU MPI Allreduce Latency Test v5.6.2\n# Size Avg Latency(us)\n16 2.00\n", "Reduce/impl=mpi/call=allreduce/op=sum/type=f32/n=4/ranks=5 2000 ns 8e+06 B/s"},
		{job + "# OSU MPI Reduce_scatter Latency Test v7.4\n# Datatype: MPI_INT.\n# Size Avg Latency(us) Validation\n16 2.00 Pass\n32 2.00 Fail\n",
			"Reduce/impl=mpi/call=reducescatter/op=sum/type=i32/n=4/ranks=5 2000 ns 8e+06 B/s\nReduce/impl=mpi/call=reducescatter/op=sum/type=i32/n=8/ranks=5 FAIL"},
		{job + "# OSU MPI_Put Bandwidth Test v7.4\n# Window creation: MPI_Win_allocate\n# Synchronization: MPI_Win_fence\n# Size Bandwidth (MB/s)\n8 4.00\n",
			"Transfer/impl=mpi/call=put/n=8/pending=64/sync=fence/ranks=2 2000 ns 4e+06 B/s"},
	} {
		f := mustRead(t, c.log)
		if got := summary(f); got != c.want || !f.Finished || !strings.HasPrefix(f.Fact(results.UnverifiedKey), "OSU") {
			t.Errorf("%s: read\n%s\nwant\n%s\nin %+v", c.log, got, c.want, f)
		}
	}
}

const (
	ncclRanks = `# nThread 1 nGpus 2 minBytes 8 maxBytes 4096 step: 2(factor) warmup iters: 5 iters: 20 agg iters: 1 validation: 1 graph: 0
# Using devices
#  Rank  0 Group  0 Pid    101 on      node1 device  0 [0000:19:00] Some GPU
#  Rank  1 Group  0 Pid    101 on      node1 device  1 [0000:3b:00] Some GPU
#  Rank  2 Group  0 Pid    102 on      node2 device  0 [0000:19:00] Some GPU
#  Rank  3 Group  0 Pid    102 on      node2 device  1 [0000:3b:00] Some GPU
NCCL version 2.20.5+cuda12.4
`
	ncclHeadings = `#                                                              out-of-place                       in-place
#       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
#        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)
`
	ncclAllreduce = "        4096          1024     float     sum      -1    20.00    0.20    0.31      0    10.00    0.41    0.61      0\n"
	ncclEnd       = "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 0.46\n"
	ncclLog       = ncclRanks + ncclHeadings + ncclAllreduce + ncclEnd
)

func TestReadNCCLTests(t *testing.T) {
	const (
		job       = "/ranks=4/nodes=2"
		allreduce = "Reduce/impl=nccl/call=allreduce/op=sum/type=f32/n=1024"
	)
	for _, c := range []struct{ head, row, want string }{
		{"", ncclAllreduce, allreduce + job + " 2e+04 ns 2.048e+08 B/s\n" + allreduce + "/place=in" + job + " 1e+04 ns 4.096e+08 B/s"},
		{"", "4096 1024 float sum -1 20 0.2 0.3 7 10 0.4 0.6 0\n", allreduce + job + " FAIL"},
		{"", "4096 1024 float sum -1 20 0.2 0.3 N/A 10 0.4 0.6 N/A\n", allreduce + job + " 2e+04 ns"},
		{"", "4096 512 half max -1 20 0.2 0.15 0 10 0.4 0.3 0\n", "Reduce/impl=nccl/call=reducescatter/op=max/type=f16/n=2048" + job},
		{"", "4096 512 double sum 2 20 0.2 0.2 0 10 0.4 0.4 0\n", "Reduce/impl=nccl/call=reduce/op=sum/type=f64/n=512/root=2" + job},
		{"", "4096 1024 float none 0 20 0.2 0.2 0 10 0.4 0.4 0\n", "Transfer/impl=nccl/call=bcast/n=4096" + job + " 2e+04 ns 2.048e+08 B/s"},
		{"", "0 0 float none -1 9 0 0 0 9 0 0 0\n4096 256 float none -1 20 0.2 0.15 0 10 0.4 0.3 0\n", "Transfer/impl=nccl/call=allgather/n=1024" + job + " 2e+04 ns 1.536e+08 B/s"},
		{"", "4096 256 float none -1 20 0.2 0.15 0 10 0.4 0.3 N/A\n", "Transfer/impl=nccl/call=alltoall/n=1024" + job},
		{"# Collective test starting: scatter_perf\n", "4096 256 float none 0 20 0.2 0.15 0 10 0.4 0.3 0\n", "Transfer/impl=nccl/call=scatter/n=1024" + job},
	} {
		f := mustRead(t, c.head+ncclRanks+ncclHeadings+c.row+ncclEnd)
		described := f.Fact("gpu") == "Some GPU" && f.Fact("nccl") == "NCCL 2.20.5+cuda12.4" && f.Fact(results.UnverifiedKey) == "nccl-tests"
		if got := summary(f); !strings.HasPrefix(got, c.want) || !described || !f.Finished {
			t.Errorf("%s: read\n%s\nwant\n%s\nin %+v", c.row, got, c.want, f)
		}
	}
}

// An older release has no root, and gives the largest error instead of a count.
func TestReadOlderNCCLTests(t *testing.T) {
	const table = "#   Rank  0 Pid 7 on a device  0 [0x00] GPU\n#   Rank  1 Pid 7 on a device  1 [0x00] GPU\n" +
		"# size count type redop time algbw busbw error time algbw busbw error\n8 2 float sum 20 0.00 0.00 2e-07 10 0.00 0.00 1e-07\n"
	const name = "Reduce/impl=nccl/call=allreduce/op=sum/type=f32/n=2/ranks=2"
	for end, want := range map[string]string{"0 OK": name + " 2e+04 ns", "3 FAILED": name + " FAIL"} {
		if got := summary(mustRead(t, table+"# Out of bounds values : "+end+"\n")); !strings.HasPrefix(got, want) {
			t.Errorf("read\n%s\nwant\n%s", got, want)
		}
	}
}

func TestReadLogsAsJobsPrintThem(t *testing.T) {
	eachLine := func(prefix, text string) string { return regexp.MustCompile(`(?m)^`).ReplaceAllString(text, prefix) }
	const whole = osuLatency + ncclLog
	want := mustRead(t, whole)
	for name, text := range map[string]string{
		"CRLF":                strings.ReplaceAll(whole, "\n", "\r\n"),
		"tabs":                regexp.MustCompile(` +`).ReplaceAllString(whole, "\t"),
		"srun --label":        eachLine(" 0: ", whole),
		"mpirun --tag-output": eachLine("[1,0]<stdout>:", whole),
		"timestamps":          eachLine("2026-03-01T10:00:00.1234567Z ", whole),
		"warnings":            strings.ReplaceAll(whole, "\n", "\n2 more processes have sent a message\nnode1:1:1 [0] NCCL INFO Channel 00\n"),
		"no end":              strings.TrimSuffix(whole, "\n"+ncclEnd),
	} {
		got, tidy, err := results.ReadTidy(strings.NewReader(text), "f.txt")
		if err != nil || len(got.Cases) != 4 || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(mustRead(t, string(tidy)), want) {
			t.Errorf("%s: read %+v, %v, and tidied it to\n%s", name, got, err, tidy)
		}
	}
	if times := mustRead(t, osuLatency+osuLatency).Cases[0].Times; len(times) != 2 {
		t.Errorf("two runs give the samples %v", times)
	}
}

func TestALogLosesNoRowInSilence(t *testing.T) {
	for text, want := range map[string]string{
		osuLatency + "16 2,10\n":           "f.txt:7: damaged row of OSU",
		osuLatency + "16\n":                "f.txt:7: damaged row of OSU",
		osuLatency + "16 -nan\n":           "f.txt:7: damaged row of OSU",
		osuLatency + "8 2.00\n":            "f.txt:7: the sizes of OSU MPI Latency Test start again",
		"# OSU MPI Latency Test\n8 2.00\n": "f.txt:2: this row of OSU MPI Latency Test has no headings",
		ncclHeadings + "8 2 float sum -1node1:1:1 [0] NCCL INFO Launch mode\n":        "f.txt:4: damaged row of nccl-tests",
		ncclHeadings + "8 2 float sum -1 20.0 0.00\n":                                 "f.txt:4: damaged row of nccl-tests",
		ncclHeadings + "4096 256 float none 0 20 0.2 0.15 0 10 0.4 0.3 0\n" + ncclEnd: "f.txt:5: the table of nccl-tests that ends here does not show its test",
	} {
		if _, err := results.Read(strings.NewReader(text), "f.txt"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", text, err, want)
		}
	}
	for text, want := range map[string]string{
		"# OSU MPI Multi-threaded Latency Test v7.4\n# Size Latency (us)\n8 2.00\n":                      "OSU MPI Multi-threaded Latency Test",
		"# OSU MPI_Get latency Test\n# Synchronization: MPI_Win_flush_local\n# Size Latency (us)\n8 2\n": "OSU MPI_Get latency Test with Synchronization: MPI_Win_flush_local",
		"# Size Latency (us)\n8 2.00\n":       "a table of OSU's that lacks its title",
		"srun sendrecv_perf -b 8\n" + ncclLog: "sendrecv_perf",
	} {
		if f := mustRead(t, text); len(f.Cases) > 0 || f.Fact(results.UnmatchedKey) != want {
			t.Errorf("%s: read %+v", text, f)
		}
	}
}

// As configuration, a commit would keep benchstat from comparing the gate's two files.
func TestGosCommitBecomesProvenance(t *testing.T) {
	f, tidy, err := results.ReadTidy(strings.NewReader(goTest+"commit: 1a2b3c\n"), "f.txt")
	if err != nil || f.Fact("commit") != "1a2b3c" || !f.Finished || strings.Contains(string(tidy), "commit:") {
		t.Errorf("read %+v, %v, and tidied it to\n%s", f, err, tidy)
	}
}
