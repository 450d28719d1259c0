package suites

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// Scorecard returns the figures with which hpcbench compare opens. The standard preset
// has the cases of each, on any machine that can run them.
func Scorecard() bench.Scorecard {
	const (
		transform = "FFT/type=c64/n=*"
		pack      = "Datatype/layout=strided/method=pack/n=*"
		latency   = "Transfer/call=pingpong/n=8/ranks=2"
		bandwidth = "Transfer/call=stream/n=1048576/ranks=2"
		allreduce = "Reduce/call=allreduce/op=sum/ranks=*/nodes=*"
	)
	return bench.Scorecard{Footprint: footprint, Figures: []bench.Figure{
		{Name: "Gemm, f64", Cases: []string{"Gemm/type=f64/n=*"}},
		{Name: "Gemm, f32", Cases: []string{"Gemm/type=f32/n=*"}},
		{Name: "Gemm, f16", Cases: []string{"Gemm/type=f16/n=*"}},
		{Name: "Gemm, bf16", Cases: []string{"Gemm/type=bf16/n=*"}},
		// The standard preset gives FFTW no time to measure plans for its largest sizes.
		{Name: "FFT, c64", Cases: []string{transform, transform + "/planner=estimate"}, NamedAxes: []string{"planner"}, OutOfCache: true},
		{Name: "Sort, u32", Cases: []string{"Sort/type=u32/n=*"}, OutOfCache: true},
		{Name: "Scan, sum of u32", Cases: []string{"Scan/op=sum/type=u32/n=*"}, OutOfCache: true},
		{Name: "Reduction, sum of u32", Cases: []string{"Reduce/call=fold/op=sum/type=u32/n=*"}, OutOfCache: true},
		{Name: "Copy, read and written", Cases: []string{"Vector/op=copy/type=u32/n=*"}, OutOfCache: true},
		{Name: "Packing, strided", Cases: []string{pack, pack + "/ranks=2"}, OutOfCache: true},
		{Name: "MPI latency in a host", Cases: []string{latency}, NotOn: impl.NCCL.Name, Latency: true},
		{Name: "MPI latency between hosts", Cases: []string{latency + "/nodes=2"}, NotOn: impl.NCCL.Name, Latency: true},
		{Name: "MPI bandwidth in a host", Cases: []string{bandwidth}, NotOn: impl.NCCL.Name},
		{Name: "MPI bandwidth between hosts", Cases: []string{bandwidth + "/nodes=2"}, NotOn: impl.NCCL.Name},
		// The logs of other programs have other types. So short a call's time does not depend on that.
		{Name: "Allreduce of 16 B, whole job", WholeJob: true, Latency: true, Cases: []string{
			allreduce + "/type=f64/n=2", allreduce + "/type=f32/n=4", allreduce + "/type=i32/n=4", allreduce + "/type=i8/n=16",
		}},
	}}
}

// footprint counts a call's inputs and outputs, but not a library's scratch space.
// It knows no footprint of a case that is spread over ranks.
func footprint(c bench.RecordedCase) float64 {
	if c.Suite == "Datatype" && (c.Get("method") == "pack" || c.Get("method") == "unpack") {
		// The rate counts each byte once, although it is both read and written.
		return 2 * c.Bytes
	}
	if c.Get("ranks") != "" {
		return 0
	}
	t, known := element.Lookup(c.Get("type"))
	shape, err := bench.ParseShape(c.Get("n"))
	if !known || err != nil {
		return 0
	}
	array := float64(t.Size()) * product(shape)
	if batch, err := bench.ParseSize(c.Get("batch")); err == nil {
		array *= float64(batch)
	}
	switch {
	case c.Suite == "Scan" || c.Suite == "Reduce" || c.Suite == "Vector":
		return c.Bytes
	case c.Suite == "Sort" && c.Get("op") == "", c.Suite == "FFT" && c.Get("place") == "in":
		return array
	case c.Suite == "FFT":
		return 2 * array
	case c.Suite == "Gemm" && len(shape) == 1:
		return 3 * array * float64(shape[0])
	}
	return 0
}

func product(shape []int) float64 {
	elements := 1.0
	for _, n := range shape {
		elements *= float64(n)
	}
	return elements
}
