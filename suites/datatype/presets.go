package datatype

import (
	"github.com/hpcbench/hpcbench/bench"
)

func timed(p bench.Preset, impl *bench.Implementation, _ bench.Machine) []bench.Sweep {
	if p == bench.Quick {
		return []bench.Sweep{"layout=strided/n=16384/method=pack,send", "layout=triangle/n=100/method=pack"}
	}
	var sweeps []bench.Sweep
	add := func(methods string, problems ...bench.Sweep) {
		for _, problem := range problems {
			sweeps = append(sweeps, problem+bench.Sweepf("/method=%s", methods))
		}
	}
	if p == bench.Full {
		add("pack,unpack,commit,send,manual,contiguous",
			"layout=contiguous,strided,record,particle,packet,exchange,migration/n=2,128,1000,16384,1M",
			"layout=triangle,transpose/n=16,100,256,1024", "layout=xface,yface,zface/n=16,64,200", "layout=lattice/n=8,16,32")
		return sweeps
	}
	add("pack,send,manual,contiguous", "layout=strided/n=16384", "layout=triangle/n=100", "layout=record/n=1000")
	add("send", "layout=contiguous/n=2")
	add("unpack", "layout=strided/n=16384")
	add("commit", "layout=triangle/n=100")
	if impl.Name != "ref" {
		add("pack", "layout=xface/n=32", "layout=transpose/n=128", "layout=exchange/n=1000", "layout=lattice/n=16")
	}
	return sweeps
}
