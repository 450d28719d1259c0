// Command native is hpcbench with one more implementation, in C: the memcpy of
// libc, or of the library that --libc names, as the Vector suite's copy.
//
//	go run ./examples/native run --suite vector --impl libc,go --set op=copy
//	go run ./examples/native check --suite vector --impl libc
package main

import (
	"errors"
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/cli"
	"github.com/hpcbench/hpcbench/native"
)

func main() {
	cli.Main(bench.Adapter{
		Suite:    "Vector",
		Impl:     &bench.Implementation{Name: "libc", Doc: "the C library's memcpy", PathFlag: true, Open: open},
		Cases:    bench.Cases{Timed: timed, Checked: checked},
		Supports: supports,
		Prepare:  prepare,
	})
}

// libc is the loaded library. The harness passes it to prepare, in Env.Library.
type libc struct {
	path   string
	memcpy native.Symbol
}

func (l *libc) Info() bench.Info { return bench.Info{Version: "libc", Path: l.path} }

func (*libc) Close() error { return nil }

// open runs in each worker process.
func open(config bench.Config) (bench.Library, error) {
	file, err := native.Open(config.Path, native.Local, "libc.so.6")
	if errors.Is(err, native.ErrNotFound) {
		return nil, &bench.Missing{Reason: err.Error(), Fix: "give --libc PATH"}
	}
	if err != nil {
		return nil, err
	}
	l := &libc{path: file.Path()}
	return l, file.Bind(map[string]*native.Symbol{"memcpy": &l.memcpy})
}

func timed(bench.Preset, *bench.Implementation, bench.Machine) []bench.Sweep {
	return []bench.Sweep{"op=copy/type=u32/n=4K,1M"}
}

func checked(bench.Preset, *bench.Implementation, bench.Machine, *rand.Rand) []bench.Sweep {
	return []bench.Sweep{"op=copy/type=u32/n=0,1,2,3,7,33,1000,100001/align=line,element,fence"}
}

func supports(c bench.Case) error {
	if c.Get("op") != "copy" || c.Get("type") != "u32" || c.Get("dist") != "uniform" {
		return errors.New("libc has only op=copy, on uniform u32")
	}
	return nil
}

// prepare fills the buffers and records the call, outside the timing.
func prepare(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	n := c.Int("n")
	in := bench.Alloc[uint32](env, "in", n)
	out := bench.Alloc[uint32](env, "out", n)
	random := env.Stream("in")
	for i := range in {
		in[i] = uint32(random.At(i))
	}
	bench.Freeze(env, "in", in) // The harness checks that no call changes it.

	memcpy := env.Library.(*libc).memcpy
	call := memcpy.Record(native.Slice(out), native.Slice(in), native.Int(4*n))
	return &bench.Trial{
		Kernel:  bench.Kernel{Run: native.Repeat(call).Run},
		Outputs: []bench.Output{bench.Written(out)}, // The harness poisons it before a call.
		Verify:  func(int) error { return verify(out, in) },
	}, nil
}

func verify(out, in []uint32) error {
	for i := range in {
		if out[i] != in[i] {
			return bench.Wrongf("elements copied", "out[%d] = %d, want %d", i, out[i], in[i])
		}
	}
	return nil
}
