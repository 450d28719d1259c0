package fft

import (
	"errors"
	"math"
	"math/big"
	"math/cmplx"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A mutant is the Go transform with a fault. It has when, and one of the other fields.
// Their argument in is the first row of the input.
type mutant struct {
	when  func(j *job) bool                 // picks the jobs that have the fault
	plans func(p *problem)                  // changes the problem that is planned
	skips func(in []complex128) bool        // picks the calls that do nothing
	spoil func(in []complex128, out *array) // changes the output of a call
}

func (m mutant) bind(env *bench.Env, c bench.Case, j *job) (bench.Kernel, error) {
	if !m.when(j) {
		return bindGo(env, c, j)
	}
	planned := *j
	if m.plans != nil {
		planned.Shape = slices.Clone(j.Shape)
		m.plans(&planned.problem)
	}
	kernel, err := bindGo(env, c, &planned)
	run := kernel.Run
	kernel.Run = func(n int) (time.Duration, error) {
		in, out := j.arrays()
		row := firstRow(in.over(j.in[0]))
		if m.skips != nil && m.skips(row) {
			return 0, nil
		}
		took, err := run(n)
		if m.spoil != nil {
			m.spoil(row, out.over(j.out[0]))
		}
		return took, err
	}
	return kernel, err
}

func firstRow(a *array) []complex128 {
	row := make([]complex128, a.count[3])
	a.read(row, index{})
	return row
}

// inRow spoils the first row of the output.
func inRow(change func(in, out []complex128)) func([]complex128, *array) {
	return func(in []complex128, out *array) {
		row := firstRow(out)
		change(in, row)
		out.write(row, index{})
	}
}

// radix2 is the textbook transform, with the roots of each length from a function.
func radix2(x []complex128, roots func(n int) []complex128) []complex128 {
	if len(x) == 1 {
		return x
	}
	var halves [2][]complex128
	for j, v := range x {
		halves[j%2] = append(halves[j%2], v)
	}
	even := radix2(halves[0], roots)
	odd := radix2(halves[1], roots)
	for k, w := range roots(len(x)) {
		twiddled := w * odd[k]
		odd[k] = even[k] - twiddled
		even[k] += twiddled
	}
	return append(even, odd...)
}

// withRoots is a right algorithm on roots that are not quite right.
func withRoots(root func(previous complex128, k, n int) complex128) mutant {
	roots := func(n int) []complex128 {
		w := []complex128{1}
		for k := 1; k < n/2; k++ {
			w = append(w, root(w[k-1], k, n))
		}
		return w
	}
	return mutant{
		when: func(j *job) bool {
			n := j.Shape[0]
			return len(j.Shape) == 1 && !j.Real && !j.single() && !j.Inverse && n >= 1024 && n <= 8192 && n&(n-1) == 0
		},
		spoil: inRow(func(in, out []complex128) { copy(out, radix2(in, roots)) }),
	}
}

var mutants = map[string]mutant{
	"roots by recurrence":       withRoots(func(previous complex128, _, n int) complex128 { return previous * turn(-1, n) }),
	"roots in single precision": withRoots(func(_ complex128, k, n int) complex128 { return complex128(complex64(turn(-k, n))) }),
	"both signs wrong at large primes, which a round trip hides": {
		when: func(j *job) bool {
			return !j.Real && j.longest() > 2000 && big.NewInt(int64(j.longest())).ProbablyPrime(0)
		},
		plans: func(p *problem) { p.Inverse = !p.Inverse },
	},
	"the two outer dimensions exchanged": {
		when:  func(j *job) bool { return len(j.Shape) == 3 && slices.Min(j.Shape) > 1 },
		plans: func(p *problem) { p.Shape[0], p.Shape[1] = p.Shape[1], p.Shape[0] },
	},
	"a batch counted in 16 bits": {
		when:  func(j *job) bool { return j.Batch > math.MaxUint16 },
		plans: func(p *problem) { p.Batch = int(uint16(p.Batch)) },
	},
	"the odd transform of a batch left out": {
		when:  func(j *job) bool { return j.Batch > 16 && j.Batch%2 == 1 && j.single() },
		plans: func(p *problem) { p.Batch-- },
	},
	"the padding of input rows ignored": {
		when:  func(j *job) bool { return !j.Real && len(j.Shape) > 1 },
		plans: func(p *problem) { p.In.Pitch = 0 },
	},
	"an odd real length rounded down": {
		when:  func(j *job) bool { return j.Real && j.Inverse && j.Shape[len(j.Shape)-1] > 200 },
		plans: func(p *problem) { p.Shape[len(p.Shape)-1] &^= 1 },
	},
	"one bin of a million off in its ninth digit": {
		when:  func(j *job) bool { return j.longest() >= 1<<20 && !j.single() },
		spoil: inRow(func(_, out []complex128) { out[len(out)/3] *= 1 + 1e-8 }),
	},
	"two bins exchanged in single precision": {
		when:  func(j *job) bool { return j.longest() > 1<<16 && len(j.Shape) == 1 && j.single() },
		spoil: inRow(func(_, out []complex128) { out[777], out[778] = out[778], out[777] }),
	},
	"the middle bin of a real signal conjugated": {
		when: func(j *job) bool {
			return j.Real && !j.Inverse && len(j.Shape) == 1 && j.Shape[0]%512 == 0 && j.inPlace
		},
		spoil: inRow(func(_, out []complex128) { out[len(out)/2] = cmplx.Conj(out[len(out)/2]) }),
	},
	"the last bin lost when the output is misaligned": {
		when: func(j *job) bool {
			return !j.Real && j.longest() >= 64 && uintptr(unsafe.Pointer(&j.out[0][0]))%32 != 0
		},
		spoil: inRow(func(_, out []complex128) { out[len(out)-1] = 0 }),
	},
	"doubles flushed to the range of singles": {
		when: func(j *job) bool { return !j.single() },
		spoil: inRow(func(_, out []complex128) {
			for k, v := range out {
				if cmplx.Abs(v) < math.SmallestNonzeroFloat32 {
					out[k] = 0
				}
			}
		}),
	},
	"one bin of many off by a thousand roundoffs": {
		when: func(j *job) bool { return j.longest() >= 1<<16 },
		spoil: func(_ []complex128, out *array) {
			nudge(out, 1024*element.Roundoff(out.element.Digits()))
		},
	},
	"an input with a NaN skipped": {
		when:  func(j *job) bool { return !j.inPlace && j.Batch*j.Rows() == 1 },
		skips: func(in []complex128) bool { return slices.ContainsFunc(in, cmplx.IsNaN) },
	},
	"an input of zeros skipped": {
		when: func(j *job) bool { return !j.inPlace && j.Batch*j.Rows() == 1 },
		spoil: inRow(func(in, out []complex128) {
			if !slices.ContainsFunc(in, func(v complex128) bool { return v != 0 }) {
				out[0] = cmplx.NaN()
			}
		}),
	},
	"NaN turned into zero": {
		when: func(*job) bool { return true },
		spoil: inRow(func(_, out []complex128) {
			if cmplx.IsNaN(out[0]) {
				out[0] = 0
			}
		}),
	},
	"the distance of a batch taken from its rows": {
		when:  func(j *job) bool { return j.In.Distance > j.Rows()*j.In.Pitch*j.In.Stride },
		plans: func(p *problem) { p.In.Distance = 0 },
	},
	"the padding of the output applied to the input": {
		when:  func(j *job) bool { return !j.Real && j.In.Pitch > j.Out.Pitch },
		plans: func(p *problem) { p.In.Pitch = p.Out.Pitch },
	},
	"a gap of a strided output cleared": {
		when:  func(j *job) bool { return j.Out.Stride > j.Batch && j.Out.Distance > 2*j.Out.Stride && j.longest() > 3 },
		spoil: func(_ []complex128, out *array) { out.data[(out.step[3]-1)*out.element.Size()] = 0 },
	},
}

// nudge scales one element of the output's first row.
func nudge(out *array, by float64) {
	inRow(func(_, row []complex128) { row[len(row)/3] *= complex(1+by, 0) })(nil, out)
}

// surveyed holds conditions that only the survey meets. One bin is wrong under each.
// The survey is in the list of impl=fftw, so they run on that, with Go's transform.
var surveyed = map[string]func(j *job) bool{
	"lengths from 150000 to 250000": func(j *job) bool { return j.longest() > 150000 && j.longest() < 250000 },
	"a long batch with a tail of 3": func(j *job) bool { return j.Batch > 64 && j.Batch%4 == 3 && j.single() },
	"squares in place": func(j *job) bool {
		return len(j.Shape) == 2 && j.Shape[0] == j.Shape[1] && j.Shape[0] > 64 && j.Shape[0]%2 == 1 && j.inPlace
	},
	"a wide stride":             func(j *job) bool { return j.Out.Stride >= 1024 && j.Batch == 1 },
	"a long strided real input": func(j *job) bool { return j.Real && !j.Inverse && j.longest() >= 8192 && j.In.Stride > 1 },
	"half a cache line off": func(j *job) bool {
		return j.longest() >= 4096 && j.offset.out*j.realType().Size() == 32
	},
	"more than 8 threads": func(j *job) bool { return j.Threads > 8 && j.Threads != runtime.NumCPU() },
}

// wrongOnlyWhen returns the cases of an implementation on Go's transform, with one bin wrong
// under a condition. The other cases cannot show the fault, and are not run.
func wrongOnlyWhen(name string, when func(*job) bool) benchtest.Subject {
	subject := benchtest.Of(Suite, name)
	faulty := prepare(mutant{when: when, spoil: func(_ []complex128, out *array) { nudge(out, 1) }}.bind)
	subject.Adapter.Prepare = func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		j := job{params: parse(c)}
		j.problem = j.params.problem()
		j.Threads = env.Threads
		if when(&j) {
			return faulty(env, c)
		}
		return &bench.Trial{Kernel: bench.Loop(func(int) {}), Verify: func(int) error { return nil }}, nil
	}
	return subject
}

// faultsOfFFTW are those of testdata/faulty.c that the default planner meets.
var faultsOfFFTW = []string{
	"SECOND_CALL_IDLE", "ONE_BATCHED_SHAPE", "PRIMES_LOSE_BITS", "OUTPUT_STRIDE_IGNORED", "NEW_ARRAYS_IGNORED",
	"INPUT_AS_SCRATCH", "BIN_PAST_THE_END", "HANDLES_WRAP", "LAST_THREAD_STOPS_SHORT", "ESTIMATE_WRITES", "ROUNDING_LEFT_CHANGED",
	"SCRATCH_IN_THE_LIBRARY", "SCRATCH_IN_THE_PLAN", "PRESERVE_IGNORED", "CACHE_IGNORES_DISTANCE",
}

// faultyFFTW returns FFTW behind a wrapper that has one of the faults of testdata/faulty.c.
func faultyFFTW(t *testing.T, fault string) benchtest.Subject {
	benchtest.File(t, "/usr/include/fftw3.h")
	subject := benchtest.Of(Suite, "fftw")
	subject.Config.Path = benchtest.SharedLibrary(t, "libfaulty.so", "-DFAULT="+fault, "testdata/faulty.c", "-lfftw3", "-lfftw3f", "-ldl", "-lm")
	return subject
}

func TestMutants(t *testing.T) {
	benchtest.Slow(t)
	for name, m := range mutants {
		t.Run(name, func(t *testing.T) {
			benchtest.LongUnlessSampled(t)
			subject := benchtest.Of(Suite, "go")
			subject.Adapter.Prepare = prepare(m.bind)
			subject.Caught(t)
		})
	}
	for name, when := range surveyed {
		t.Run(name, func(t *testing.T) {
			wrongOnlyWhen("fftw", when).Caught(t)
		})
	}
	for _, fault := range faultsOfFFTW {
		t.Run(fault, func(t *testing.T) {
			benchtest.LongUnlessSampled(t)
			faultyFFTW(t, fault).Caught(t)
		})
	}
}

func TestMutantsOfLargeSizes(t *testing.T) {
	benchtest.Slow(t)
	for name, subject := range map[string]benchtest.Subject{
		"2^25 real points":                wrongOnlyWhen("fftw", func(j *job) bool { return j.Real && j.longest() >= 1<<25 }),
		"2^25 complex points":             wrongOnlyWhen("go", func(j *job) bool { return !j.Real && j.longest() >= 1<<25 }),
		"a cube of more than 2^22 points": wrongOnlyWhen("go", func(j *job) bool { return len(j.Shape) == 3 && j.allPoints() > 1<<22 }),
	} {
		t.Run(name, func(t *testing.T) { subject.Caught(t) })
	}
}

func TestAMutantOfThePatientPlanner(t *testing.T) {
	benchtest.Slow(t)
	// The wrapper plans other problems than it is asked for, which must not reach the user's wisdom.
	t.Setenv(cache.Variable, t.TempDir())
	subject := faultyFFTW(t, "PATIENT_DROPS_A_TRANSFORM")
	// Only these cases of the default preset can show the fault.
	sweeps := slices.DeleteFunc(subject.Checked(bench.Standard), func(s bench.Sweep) bool {
		return !strings.Contains(string(s), "planner=patient") || !strings.Contains(string(s), "batch=")
	})
	err := subject.Fault(t, sweeps...)
	if _, wrong := errors.AsType[*bench.Wrong](err); !wrong {
		t.Errorf("the default preset found no wrong result: %v", err)
	}
}

// The mutants are caught for their faults, and not for what surrounds those.
func TestMutantsWithoutTheirFaultsPass(t *testing.T) {
	benchtest.Slow(t)
	subject := benchtest.Of(Suite, "go")
	subject.Adapter.Prepare = prepare(withRoots(func(_ complex128, k, n int) complex128 { return turn(-k, n) }).bind)
	subject.Passes(t, "type=c128/n=1K..8K/place=out,in")
	subject = faultyFFTW(t, "NONE")
	subject.Passes(t, subject.Checked(bench.Quick)...)
}
