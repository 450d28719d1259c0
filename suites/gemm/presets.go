package gemm

import "github.com/hpcbench/hpcbench/bench"

func timed(p bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
	return bench.Pick(p,
		[]bench.Sweep{"type=f64/n=16,256", "type=f32/n=256"},
		[]bench.Sweep{
			"type=f32,f64/n=16,256,1024",
			"type=c64,c128/n=256",
			"type=f64/n=256/trans=tn",
			"type=f64/n=2048x8x256",
			"type=f64/n=8/batch=256",
		},
		[]bench.Sweep{
			"type=f32,f64/n=4..4K",
			"type=c64,c128/n=4..2K",
			"type=f32,f64/n=1000/trans=nn,nt,tn,tt/order=col,row",
			"type=f32,f64/n=4096x8x1024,8x4096x1024,2048x2048x16,32x32x32768,625x625x5",
			"type=f64/n=1024/alpha=other/beta=other/pad=0,8",
			"type=f32,f64/n=4..64/batch=1024",
			"type=f32,f64/n=1024/threads=1",
		})
}
