package gpu_test

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

// These tests run four ranks on four GPUs of the stand-in. The MPI is the real Open MPI 5, whose
// CUDA component calls the stand-in's driver. Between ranks it passes device memory through
// the host, over the loopback interface.

const ranksOnGPUs = fourGPUs + "CUDA_VISIBLE_DEVICES=0,1,2,3 " +
	"OMPI_MCA_opal_cuda_support=true OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo "

// A job runs commands on one MPI.
type job struct {
	env   []string
	flags string
}

func newJob(t *testing.T, s cudatest.StandIn, library mpitest.Library) job {
	t.Helper()
	// The launcher needs its usual programs, and Open MPI 5 has no component that the stand-in's variable names.
	env := slices.DeleteFunc(s.Env(t, everything...), func(v string) bool {
		return strings.HasPrefix(v, "PATH=") || strings.HasPrefix(v, "OMPI_")
	})
	return job{env, " --ranks 4 --mpi " + library.Path(t)}
}

func (j job) run(t *testing.T, variables, line string, status int) benchtest.Result {
	t.Helper()
	return hpcbench(t, j.env, ranksOnGPUs+variables, line+j.flags, status)
}

// passes requires that every case pass, and that some have each of the given parts in their names.
func passes(t *testing.T, output string, parts ...string) {
	t.Helper()
	var names []string
	for name, e := range entries(t, output) {
		names = append(names, name)
		if e.Status != "pass" {
			t.Errorf("%+v", e)
		}
	}
	for _, part := range parts {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, part) }) {
			t.Errorf("no case has %s", part)
		}
	}
}

var blame = regexp.MustCompile(`rank (\d) has GPU (\d)\nwrong on rank (\d) on `)

// blamesOnly requires a failure that names one rank, and a GPU as that rank's. A launcher
// need not number the ranks of a host in their order.
func blamesOnly(t *testing.T, e entry, gpu int) {
	t.Helper()
	named := blame.FindStringSubmatch(e.Detail)
	if e.Status != "fail" || named == nil || named[1] != named[3] || named[2] != strconv.Itoa(gpu) {
		t.Errorf("want a failure on the rank of GPU %d alone, got %+v", gpu, e)
	}
}

func cases(names ...string) string { return " --case " + strings.Join(names, " --case ") }

func ncclIsRight(t *testing.T, j job, preset string) {
	result := j.run(t, "", "check --format json --impl nccl --preset "+preset, 0)
	passes(t, result.Stdout, "op=avg/type=bf16", "call=reducescatter", "call=reduce/", "place=in/root=3", "call=bcast", "call=allgather",
		"call=alltoall", "call=pingpong", "call=bistream", "ranks=2", "ranks=4")
}

// On the stand-in's clock a collective takes 2 ms, and a group of messages 3 ms. The factors
// are those of nccl-tests.
func ncclTimes(t *testing.T, j job) {
	wanted := map[string]struct{ milliseconds, busBytes float64 }{
		"Reduce/impl=nccl/call=allreduce/op=sum/type=f32/n=100/ranks=4":              {2, 400 * 2 * 3 / 4},
		"Reduce/impl=nccl/call=reduce/op=max/type=f16/n=100/root=1/ranks=4":          {2, 200},
		"Reduce/impl=nccl/call=reducescatter/op=avg/type=f64/n=100/place=in/ranks=4": {2, 800 * 3 / 4},
		"Transfer/impl=nccl/call=bcast/n=100/ranks=4":                                {2, 100},
		"Transfer/impl=nccl/call=allgather/n=100/ranks=4":                            {2, 400 * 3 / 4},
		"Transfer/impl=nccl/call=alltoall/n=100/ranks=4":                             {3, 400 * 3 / 4},
		"Transfer/impl=nccl/call=pingpong/n=100/ranks=4":                             {3, 100},
	}
	line := brieflyRun + "--count 1 --format json" + cases(slices.Sorted(maps.Keys(wanted))...)
	all := entries(t, j.run(t, "", line, 0).Stdout)
	for name, want := range wanted {
		e := all[name]
		if e.Time != want.milliseconds*1e6 || math.Abs(e.BusRate*e.Time/1e9-want.busBytes) > 1e-6 || e.GPU.Watts != 303 {
			t.Errorf("%s: got %+v, want %+v and the power of the last GPU", name, e, want)
		}
	}
}

// Each fault strikes the calls with a count of 48 on GPU 2, and must cost only those cases.
func wrongCollectives(t *testing.T, j job) {
	const right = "Reduce/impl=nccl/call=allreduce/op=sum/type=f32/n=49/ranks=4"
	wrong := map[string]string{
		"Reduce/impl=nccl/call=allreduce/op=sum/type=f32/n=48/ranks=4":      "result[47]",
		"Reduce/impl=nccl/call=reducescatter/op=avg/type=i32/n=192/ranks=4": ": the avg of ",
		"Transfer/impl=nccl/call=allgather/n=48/ranks=4":                    "bytes of allgather: byte 47 of block 3",
		"Transfer/impl=nccl/call=alltoall/n=48/ranks=4":                     "bytes of alltoall: byte 47 of block 0",
	}
	line := brieflyRun + "--count 1 --format json" + cases(right) + cases(slices.Sorted(maps.Keys(wrong))...)
	all := entries(t, j.run(t, "STANDIN_FAULTY=2 STANDIN_FAULT=wrong@48", line, 1).Stdout)
	for name, want := range wrong {
		contains(t, all[name].Detail, want)
		blamesOnly(t, all[name], 2)
	}
	if all[right].Status != "pass" {
		t.Errorf("%+v", all[right])
	}
}

func sharedGPU(t *testing.T, j job) {
	result := j.run(t, "STANDIN_DEVICES=1", "check --case Transfer/impl=nccl/call=bcast/n=8/ranks=2", 2)
	contains(t, flat(result.Stderr), "NCCL needs a GPU for each rank, and ranks 0 and 1 share one")
}

func deviceMemoryIsRight(t *testing.T, j job, preset string) {
	listed := j.run(t, "", "list --check --impl mpi --suite reduce,transfer,datatype --preset "+preset, 0).Stdout
	names := slices.DeleteFunc(strings.Fields(listed), func(name string) bool { return !strings.Contains(name, "memory=device") })
	result := j.run(t, "", "check --format json"+cases(names...), 0)
	passes(t, result.Stdout, "Reduce/", "Transfer/", "Datatype/", "layout=vector", "place=in", "ranks=4")
}

// The fault is in Open MPI's copies to GPU 3, so it shows only if the buffers are on the devices.
func wrongDeviceMemory(t *testing.T, j job) {
	wrong := []string{
		"Reduce/impl=mpi/call=allreduce/op=sum/type=i32/n=12/memory=device/ranks=4",
		"Transfer/impl=mpi/call=bcast/n=48/memory=device/ranks=4",
		"Datatype/impl=mpi/layout=contiguous/method=send/n=6/memory=device/ranks=4",
	}
	const right = "Transfer/impl=mpi/call=bcast/n=49/memory=device/ranks=4"
	line := brieflyRun + "--count 1 --format json" + cases(append(wrong, right)...)
	all := entries(t, j.run(t, "STANDIN_FAULTY=3 STANDIN_FAULT=mpi@48", line, 1).Stdout)
	for _, name := range wrong {
		blamesOnly(t, all[name], 3)
	}
	if all[right].Time <= 0 {
		t.Errorf("%+v", all[right])
	}
}

// In the user's own job, the ranks open their GPUs and NCCL only when a case needs them.
func inUsersJob(t *testing.T, j job) {
	line := "check --format json --mpi " + mpitest.OpenMPI5.Path(t) +
		cases("Transfer/impl=mpi/call=bcast/n=8", "Transfer/impl=nccl/call=alltoall/n=8", "Transfer/impl=mpi/call=alltoall/n=8/memory=device")
	result := mpitest.OpenMPI5.Run(t, 4, slices.Concat(j.env, strings.Fields(ranksOnGPUs)), append([]string{benchtest.Binary(t)}, strings.Fields(line)...)...)
	contains(t, result.Stdout, "3 verified, 0 failed, 0 skipped")
}

// An MPI without CUDA is never given device memory, and still starts the ranks of NCCL.
func plainMPI(t *testing.T, j job) {
	result := j.run(t, "", "check --preset quick --suite transfer --set call=bcast --set memory=host,device --set ranks=2", 0)
	contains(t, flat(result.Stdout), "takes no device memory, says MPIX_Query_cuda_support", "Transfer nccl NCCL 2.98.99 ")
}
