package suites

import (
	"fmt"
	"math/bits"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// Acceptance returns the cases of hpcbench accept on a machine. None needs a cache:
// FFTW plans by estimate, and no gauge is on Thrust.
func Acceptance(p bench.Preset, m bench.Machine) bench.Acceptance {
	// An all-to-all keeps to 64 MiB a rank, and a message to what fills a link.
	message := min(256<<10, powerOfTwo(max(64<<20/m.Hosts, 8)))
	return bench.Acceptance{
		Gauges: append(hostGauges(p, m), gpuGauges(p)...),
		Collectives: []bench.Gauge{
			gauge("barrier", "Transfer/impl=mpi/call=barrier/n=0"),
			gauge("short allreduce", "Reduce/impl=mpi/call=allreduce/op=sum/type=f64/n=2"),
			gauge("long allreduce", "Reduce/impl=mpi/call=allreduce/op=sum/type=f64/n=65536"),
			gauge("all-to-all", "Transfer/impl=mpi/call=alltoall/n=8"),
		},
		// A core makes 10,000 such calls in a second or two, so a rare fault soon shows.
		CoreLoad: gauge("gemm on each core", "Gemm/impl=blas/type=f64/n=128/threads=1", "Gemm/impl=go/type=f64/n=128/threads=1"),
		// The result is small beside the work, since each is copied to the host.
		GPULoad:  gauge("gemm on each GPU", "Gemm/impl=cublas/type=f32/n=2048x2048x32768"),
		LinkLoad: gauge("all-to-all", fmt.Sprintf("Transfer/impl=mpi/call=alltoall/n=%d", message)),
		Pairwise: "Transfer/call=pingpong,stream,bistream,messagerate,put,get,accumulate",
		Oracles:  []string{impl.Ref.Name},
		Compiled: []string{impl.Thrust.Name, impl.CUB.Name, impl.ThrustOMP.Name, impl.ThrustTBB.Name},
	}
}

// hostGauges have work for every core.
func hostGauges(p bench.Preset, m bench.Machine) []bench.Gauge {
	side := bench.Pick(p, 512, 1024, 1024)
	for cores := 8; cores <= min(m.Cores, 32); cores *= 4 {
		side *= 2
	}
	gemm := fmt.Sprintf("type=f64/n=%d", side)
	fft := fmt.Sprintf("type=c128/n=4096/batch=%d", 8*powerOfTwo(m.Cores))
	// The two arrays of u32 are out of the caches, unless memory is short.
	elements := powerOfTwo(min(2*m.Large(), max(m.Memory/8, 1<<20)) / 8)
	return []bench.Gauge{
		gauge("gemm", "Gemm/impl=blas/"+gemm, "Gemm/impl=go/"+gemm),
		gauge("FFT", "FFT/impl=fftw/"+fft+"/planner=estimate", "FFT/impl=go/"+fft),
		gauge("memory bandwidth", fmt.Sprintf("Vector/impl=go/op=copy/type=u32/n=%d", elements)),
	}
}

func gpuGauges(p bench.Preset) []bench.Gauge {
	gauges := []bench.Gauge{gauge("GPU gemm", "Gemm/impl=cublas/type=f32/n="+bench.Pick(p, "2048", "4096", "4096"))}
	if p == bench.Quick { // Each library costs the start of a CUDA context in every round.
		return gauges
	}
	return append(gauges,
		gauge("GPU FFT", "FFT/impl=cufft/type=c64/n=4096/batch=2048"),
		gauge("upload to the GPU", "Vector/impl=cuda/op=upload/type=u32/n=33554432"))
}

func gauge(name string, cases ...string) bench.Gauge { return bench.Gauge{Name: name, Cases: cases} }

// powerOfTwo returns the greatest that is not above n.
func powerOfTwo(n int) int { return 1 << (bits.Len(uint(n)) - 1) }
