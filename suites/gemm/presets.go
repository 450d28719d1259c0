package gemm

import "github.com/hpcbench/hpcbench/bench"

func timed(p bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	curve := m.Curve(1024, 2, func(n int) int { return 3 * 8 * n * n })
	last := curve[len(curve)-1]
	return bench.Pick(p,
		[]bench.Sweep{"type=f64/n=16,256", "type=f32/n=256"},
		[]bench.Sweep{
			// The last size takes eight times as long as the one before, so only f64 has it.
			bench.Sweepf("type=f32/n=16,256,1024..%d", max(1024, last/2)),
			bench.Sweepf("type=f64/n=16,256,%s", bench.List(curve)),
			"type=c64,c128/n=256",
			"type=f64/n=256/trans=tn",
			"type=f64/n=2048x8x256",
			"type=f64/n=8/batch=256",
			bench.Sweepf("type=f64/n=1024/threads=%s", m.Threads(p)),
		},
		[]bench.Sweep{
			bench.Sweepf("type=f32,f64/n=4..%d", max(4<<10, last)),
			bench.Sweepf("type=c64,c128/n=4..%d", max(2<<10, last/2)),
			"type=f32,f64/n=1000/trans=nn,nt,tn,tt/order=col,row",
			"type=f32,f64/n=4096x8x1024,8x4096x1024,2048x2048x16,32x32x32768,625x625x5",
			"type=f64/n=1024/alpha=other/beta=other/pad=0,8",
			"type=f32,f64/n=4..64/batch=1024",
			bench.Sweepf("type=f32,f64/n=1024,4096/threads=%s", m.Threads(p)),
		})
}
