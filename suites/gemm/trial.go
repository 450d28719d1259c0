package gemm

import (
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/callers"
)

// trial returns the trial of a kernel whose iteration i works on p.operands(_, i).
func (p *problem) trial(kernel bench.Kernel) *bench.Trial {
	t := &bench.Trial{Kernel: kernel, Reset: p.reset, Verify: p.verify}
	for _, c := range p.results {
		t.Outputs = append(t.Outputs, p.output(c))
	}
	if p.beta != 0 {
		t.Slots = len(p.results)
	}
	return t
}

// concurrentTrial returns the trial that runs the kernels of all callers at once.
func (p *problem) concurrentTrial(kernels []bench.Kernel) *bench.Trial {
	return p.trial(bench.Kernel{Run: func(n int) (time.Duration, error) { return callers.Run(kernels, n) }})
}

// output describes a copy of C to the harness. With β = 0 a call must write all but the gaps.
func (p *problem) output(c matrix) bench.Output {
	if p.beta != 0 {
		return bench.Updated(c.memory)
	}
	output := bench.Output{Memory: c.memory, Width: p.typ.Number().Width()}
	if p.gaps() > 0 {
		output.Runs = func(yield func([]byte) bool) {
			for line := range p.count * c.Lines {
				if !yield(c.line(line)) {
					return
				}
			}
		}
	}
	return output
}

// gaps returns the number of gaps between the lines of all the matrices of C.
func (p *problem) gaps() int {
	if l := p.spec.C(); l.LD > l.Length && l.Length > 0 {
		return p.count*l.Lines - 1
	}
	return 0
}

// reset gives every copy of C its initial values and its padding.
func (p *problem) reset() {
	for _, c := range p.results {
		if p.beta != 0 {
			bench.Copy(c.memory, p.initial.memory)
		}
		for line := range p.gaps() {
			pad(c.gap(line))
		}
	}
}

// paddingByte fills the gaps of C. It makes no NaN, which would survive being added to.
const paddingByte = 0x3d

func pad(gap []byte) {
	for i := range gap {
		gap[i] = paddingByte
	}
}

// firstOverwritten returns the index of the first byte of padding that has changed, or -1.
func firstOverwritten(padding []byte) int {
	return slices.IndexFunc(padding, func(b byte) bool { return b != paddingByte })
}
