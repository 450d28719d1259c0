package fft

import (
	_ "embed"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/suites/internal/element"
	"github.com/hpcbench/hpcbench/suites/internal/program"
)

//go:embed reproduce.tmpl
var templateText string

var template = program.New(templateText)

// A source fills the template of a transform. The program draws a signal of the case's kind, and
// checks the output by the definition of the transform. Of several plans it makes all, and
// executes the one that failed.
type source struct {
	program.Frame
	program.Element
	problem
	params params
	// own is the index of that plan.
	own int
	// threads is what FFTW's planner is given.
	threads int
}

func newSource(f bench.Failure) *source {
	s := &source{Frame: program.NewFrame(f), params: parse(f.Case), threads: 1}
	s.own = max(s.Number(`plan (\d+)`)-1, 0)
	s.problem = problemOfMember(f.Case, s.own)
	s.Element = program.ElementOf(s.complexType())
	s.SetCallers(s.params.callers)
	s.Unit = s.element.Size()
	return s
}

func problemOfMember(c bench.Case, i int) problem {
	p := parse(member(c, i))
	return p.problem()
}

func reproduceOnFFTW(f bench.Failure) (bench.Program, error) {
	s := newSource(f)
	if !bench.IsSerial(f.Library.Kernel) {
		in, _ := s.arrays()
		s.threads = plannedThreads(f.Case, s.params.planner, f.Threads, in.bytes())
	}
	t := s.C(s.libraries()...)
	// A wrapper may leave some functions to the FFTW that it links.
	t.Here.Libraries = append([]string{"-Wl,--copy-dt-needed-entries"}, t.Here.Libraries...)
	folder := program.FindHeader("fftw3.h", f.Library.Path, []string{"include", "include/fftw"}, []string{"/usr/include"}, func(string) bool { return true })
	if folder == "" {
		t.Lacks = "there is no fftw3.h; apt install libfftw3-dev, or put its folder on C_INCLUDE_PATH"
	}
	t.Here.Compiler = append(t.Here.Compiler, "-I"+folder)
	return template.Program(s, t)
}

// libraries returns the files to link. FFTW keeps each precision, and its threads, in a file of its own.
func (s *source) libraries() []string {
	folder, file := filepath.Split(s.Library.Path)
	stem, suffix, _ := strings.Cut(file, ".")
	if stem != "libfftw3" && stem != "libfftw3f" {
		return []string{s.Library.Path}
	}
	path := folder + "libfftw3" + strings.TrimPrefix(s.Prefix(), "fftw")
	for _, threads := range []string{"_threads.", "_omp."} {
		if _, err := os.Stat(path + threads + suffix); err == nil && s.threads > 1 {
			return []string{path + threads + suffix, path + "." + suffix}
		}
	}
	return []string{path + "." + suffix}
}

func reproduceOnCuFFT(f bench.Failure) (bench.Program, error) {
	s := newSource(f)
	s.GPU = true
	s.Unit = s.complexType().Size()
	return template.Program(s, s.CUDA(f.Library.Path))
}

// Prefix returns that of FFTW's functions.
func (s *source) Prefix() string {
	if s.single() {
		return "fftwf"
	}
	return "fftw"
}

// PlannerThreads returns the threads of a plan.
func (s *source) PlannerThreads() int { return s.threads }

// N returns the points of one transform.
func (s *source) N() int { return points(s.Shape) }

// Sign returns that of the exponent.
func (s *source) Sign() int { return s.sign() }

// ToReal reports whether the input is half a spectrum.
func (s *source) ToReal() bool { return s.toReal() }

// InPlace reports whether the output replaces the input.
func (s *source) InPlace() bool { return s.inPlace }

// Overwrites reports whether the library may change the input.
func (s *source) Overwrites() bool { return s.overwrites() }

// NewArrays reports whether the plan runs on other arrays than those that it was made for.
func (s *source) NewArrays() bool { return !s.GPU && s.params.arrays != plannedArrays }

// An operand is the input or the output.
type operand struct {
	Type, Allocation string
	Bytes            int
	// Index spells the place of point j of transform t, and Stored the condition that it has one.
	Index, Stored string
}

// Operands returns the two.
func (s *source) Operands() [2]operand {
	in, out := s.arrays()
	operands := [2]operand{s.operand(in, s.In, s.offset.in), s.operand(out, s.Out, s.offset.out)}
	if s.inPlace {
		operands[0].Bytes = max(in.bytes(), out.bytes())
		operands[1].Bytes = operands[0].Bytes
		operands[0].Allocation = s.allocation(operands[0].Bytes, s.offset.in)
		operands[1].Allocation = "(void *)in"
	}
	return operands
}

func (s *source) operand(a array, l fft.Layout, offset int) operand {
	o := operand{Type: program.ElementOf(a.element).Type(), Bytes: a.bytes(), Allocation: s.allocation(a.bytes(), offset), Index: "j"}
	length := s.Shape[len(s.Shape)-1]
	if s.Rows() > 1 && l.Pitch != length {
		o.Index = fmt.Sprintf("(j / %d * %d + j %% %[1]d)", length, l.Pitch)
	}
	o.Index = program.Plus(program.Times("t", l.Distance), program.Times(o.Index, l.Stride))
	if a.count[3] < length {
		o.Stored = fmt.Sprintf("j %% %d < %d", length, a.count[3])
	}
	return o
}

func (s *source) allocation(bytes, offset int) string {
	if offset == 0 {
		return fmt.Sprintf("allocate(%d)", bytes)
	}
	skipped := offset * s.realType().Size()
	return fmt.Sprintf("(void *)((char *)allocate(%d) + %d)", skipped+bytes, skipped)
}

// Signal spells point j of transform t.
func (s *source) Signal() string {
	const noise = "(2 * drand48() - 1)"
	value := noise + " + " + noise + " * I"
	switch s.input {
	case hugeSignal, tinySignal:
		value = fmt.Sprintf("(%s) * 0x1p%d", value, math.Ilogb(s.signal(0).scale))
	case realSignal:
		value = noise
	case impulseSignal:
		value = "(j == (N / 3 + t) % N) * (1 + " + value + ")"
	case constantSignal:
		value = "t + 1 - I"
	case toneSignal:
		value = "conjl(roots[" + s.Phase("j", "(N / 3 + t) % N") + "])"
	case zeroSignal:
		value = "0"
	case nanSignal:
		value = "j == 0 ? NAN : " + value
	case sawtoothSignal:
		value = "j % 16"
	}
	if s.Real && !s.Inverse {
		return "creal(" + value + ")"
	}
	return value
}

// overDimensions returns the sum of a term for each dimension that is longer than 1. The
// function gets that length, the points in the later dimensions, and the coordinate of an index.
func (s *source) overDimensions(term func(length, inner int, coordinate func(index string) string) string) string {
	var terms []string
	for d, length := range s.Shape {
		inner := points(s.Shape[d+1:])
		coordinate := func(index string) string {
			if inner > 1 {
				index += " / " + strconv.Itoa(inner)
			}
			if inner*length < s.N() {
				index += " % " + strconv.Itoa(length)
			}
			if strings.Contains(index, " ") {
				return "(" + index + ")"
			}
			return index
		}
		if length > 1 {
			terms = append(terms, term(length, inner, coordinate))
		}
	}
	return program.Plus(terms...)
}

// Phase spells which Nth root of unity joins two points.
func (s *source) Phase(j, k string) string {
	sum := s.overDimensions(func(length, _ int, coordinate func(string) string) string {
		return program.Times(coordinate(j)+" * "+coordinate(k), s.N()/length)
	})
	if strings.Contains(sum, "+") {
		sum = "(" + sum + ")"
	}
	return sum + " % N"
}

// Mirror spells the bin that is the conjugate of bin j in the spectrum of a real signal.
func (s *source) Mirror() string {
	return s.overDimensions(func(length, inner int, coordinate func(string) string) string {
		return program.Times(fmt.Sprintf("(%d - %s) %% %[1]d", length, coordinate("j")), inner)
	})
}

// Step returns the step between the points of the output that are checked, each of which costs N terms.
func (s *source) Step() int {
	const mostTerms = 1 << 25
	const leastPoints = 4
	terms := float64(s.allPoints()) * float64(s.N()) * float64(s.Rounds*s.Callers)
	return min(int(terms/mostTerms)+1, max(s.N()/leastPoints, 1))
}

// First returns the first of those points. The wrong one is among them.
func (s *source) First() int {
	wrong := 0
	for d, length := range s.Shape {
		wrong = wrong*length + s.Number(`out\[`+strings.Repeat(`\d+,`, d)+`(\d+)`)
	}
	return wrong % s.Step()
}

// Bounds returns two multiples of the input's norm, which is the root mean square of the output.
// The first bounds the error of one point, and the second the root mean square of the errors.
func (s *source) Bounds() [2]string {
	const roundedUp = 1.01 // so that no bound of three digits is below the suite's
	tolerance := roundedUp * s.tolerance()
	// Half a spectrum may hold most of the energy of the whole.
	flat := math.Sqrt2 * tolerance
	all := tolerance * math.Sqrt(float64(s.N()))
	if !s.hasFlatSpectrum() {
		return [2]string{fmt.Sprintf("%.3g", all), fmt.Sprintf("%.3g", flat*math.Sqrt(float64(s.Step())))}
	}
	return [2]string{fmt.Sprintf("%.3g", min(all, peakFactor*flat)), fmt.Sprintf("%.3g", flat)}
}

// Plan spells the call that makes the program's own plan on two arrays.
func (s *source) Plan(in, out string) string { return s.plan(&s.problem, in, out) }

func (s *source) plan(p *problem, in, out string) string {
	integer := "int"
	if s.GPU {
		integer = "long long"
	}
	shape := func(last int) string {
		lengths := slices.Clone(p.Shape)
		lengths[len(lengths)-1] = last
		return "(" + integer + "[])" + program.Ints(lengths)
	}
	layout := func(l fft.Layout) string {
		distance := l.Distance
		if !s.GPU {
			distance = min(distance, math.MaxInt32) // Only a batch of 1 may have a larger one.
		}
		return fmt.Sprintf("%s, %d, %d", shape(l.Pitch), l.Stride, distance)
	}
	sizes := fmt.Sprintf("%d, %s", len(p.Shape), shape(p.Shape[len(p.Shape)-1]))
	if s.GPU {
		return fmt.Sprintf("check(cufftMakePlanMany64(plan, %s, %s, %s, CUFFT_%s, %d, &(size_t){0}))", sizes, layout(p.In), layout(p.Out), cufftKind(p), p.Batch)
	}
	flags := "FFTW_" + strings.ToUpper(string(s.params.planner))
	if p.preserve {
		flags += " | FFTW_PRESERVE_INPUT"
	}
	if s.params.arrays == unalignedArrays {
		flags += " | FFTW_UNALIGNED"
	}
	if !p.Real {
		flags = map[int]string{-1: "FFTW_FORWARD, ", +1: "FFTW_BACKWARD, "}[p.sign()] + flags
	}
	return fmt.Sprintf("%s_plan_many_dft%s(%s, %d, %s, %s, %s, %s, %s)", s.Prefix(), fftwKind(p), sizes, p.Batch, in, layout(p.In), out, layout(p.Out), flags)
}

func fftwKind(p *problem) string {
	switch {
	case p.toReal():
		return "_c2r"
	case p.Real:
		return "_r2c"
	}
	return ""
}

func cufftKind(p *problem) string {
	letters := map[element.Type]string{element.F32: "R", element.C64: "C", element.F64: "D", element.C128: "Z"}
	in, out := p.arrays()
	return letters[in.element] + "2" + letters[out.element]
}

// Execute spells the call under test.
func (s *source) Execute() string {
	switch {
	case s.GPU && s.Real:
		return fmt.Sprintf("check(cufftExec%s(plan, (void *)in, (void *)out));", cufftKind(&s.problem))
	case s.GPU:
		direction := map[int]string{-1: "CUFFT_FORWARD", +1: "CUFFT_INVERSE"}[s.sign()]
		return fmt.Sprintf("check(cufftExec%s(plan, (void *)in, (void *)out, %s));", cufftKind(&s.problem), direction)
	case s.NewArrays():
		return program.Call(s.Prefix()+"_execute_dft"+fftwKind(&s.problem), "plan", "in", "out")
	}
	return program.Call(s.Prefix()+"_execute", "plan")
}

// PlanningArrays returns the arrays that the planner gets, if they are not the program's own.
func (s *source) PlanningArrays() [2]operand {
	aligned := *s
	if s.params.arrays == unalignedArrays {
		aligned.offset = perArray{}
	}
	operands := aligned.Operands()
	if s.inPlace {
		operands[1].Allocation = "(void *)planned_in"
	}
	return operands
}

// others are the case's plans beside the program's own.
type others struct {
	// Calls makes one period of them, on arrays of Bytes.
	Calls []string
	Bytes int
	// Own is the index of the program's own among all Plans.
	Own, Plans int
}

// Others returns those plans, or nil if there are none.
func (s *source) Others() *others {
	if s.params.plans == 1 {
		return nil
	}
	period := 2 * lengthsOfPlans
	if s.params.differ == inDetail {
		period = 2 * len(details)
	}
	o := &others{Own: s.own, Plans: s.params.plans}
	for i := range min(period, o.Plans) {
		p := problemOfMember(s.Case, i)
		in, out := p.arrays()
		o.Bytes = max(o.Bytes, in.bytes(), out.bytes())
		second := "out"
		if p.inPlace {
			second = "in"
		}
		o.Calls = append(o.Calls, s.plan(&p, "in", second))
	}
	return o
}
