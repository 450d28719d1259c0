package fft

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A direction is a value of the axis dir.
type direction string

const (
	forward direction = "forward"
	inverse direction = "inverse"
)

// A place says whether the output replaces the input.
type place string

const (
	outOfPlace place = "out"
	inPlace    place = "in"
)

// An interleaving names the arrays in which the index of the batch varies fastest.
type interleaving string

const (
	interleaveNone interleaving = "none"
	interleaveBoth interleaving = "both"
	interleaveIn   interleaving = "in"
	interleaveOut  interleaving = "out"
)

// A signalKind is a value of the axis input, or the input of an example.
type signalKind string

const (
	uniformSignal  signalKind = "uniform"
	impulseSignal  signalKind = "impulse"
	constantSignal signalKind = "constant"
	toneSignal     signalKind = "tone"
	hugeSignal     signalKind = "huge"
	tinySignal     signalKind = "tiny"
	realSignal     signalKind = "real"
	zeroSignal     signalKind = "zero"
	nanSignal      signalKind = "nan"

	noExample      signalKind = "none"
	sawtoothSignal signalKind = "sawtooth"
)

// A difference says what tells the plans of one case apart.
type difference string

const (
	inLength difference = "length"
	inDetail difference = "detail"
)

// A planner is the rigour of FFTW's planning.
type planner string

const (
	measure  planner = "measure"
	estimate planner = "estimate"
	patient  planner = "patient"
)

// An arrayUse says which arrays one of FFTW's plans runs on.
type arrayUse string

const (
	plannedArrays   arrayUse = "planned"
	newArrays       arrayUse = "new"
	unalignedArrays arrayUse = "unaligned"
)

// The choices of the main kinds of case, in the order of their axes.
var (
	types      = []element.Type{element.C64, element.C128, element.F32, element.F64}
	directions = []direction{forward, inverse}
	places     = []place{outOfPlace, inPlace}
)

var axes = []bench.Axis{
	element.Axis("the element; a real type is a real-to-complex transform", types...),
	bench.Shape("n", "the length of each dimension; the last varies fastest", 1, 1, 2, 3),
	option("dir", "the direction", directions...),
	option("place", "whether the output replaces the input", places...),
	bench.Count("batch", "transforms in one call", 1).Or("1"),
	bench.Shape("stride", "the step between elements: one for both arrays, or INxOUT", 1, 1, 2).Or("1"),
	bench.Shape("pad", "unused elements after each row: one number for both arrays, or INxOUT", 0, 1, 2).Or("0"),
	bench.Shape("gap", "unused elements after each transform: one number for both arrays, or INxOUT", 0, 1, 2).Or("0"),
	bench.Shape("offset", "real numbers by which the arrays start later: one number for both, or INxOUT", 0, 1, 2).Or("0").AsNeutral(),
	option("interleave", "the arrays in which the index of the batch varies fastest",
		interleaveNone, interleaveBoth, interleaveIn, interleaveOut),
	option("input", "the signal",
		uniformSignal, impulseSignal, constantSignal, toneSignal, hugeSignal, tinySignal, realSignal, zeroSignal, nanSignal),
	bench.Count("plans", "plans alive at once, of lengths from n up", 1).Or("1"),
	option("differ", "what tells those plans apart: length and direction, or one detail each", inLength, inDetail),
	bench.Count("callers", "threads that execute at once, each on arrays of its own", 1).Or("1"),
	option("example", "a worked example, held to its literal values", noExample, sawtoothSignal),
}

// fftwAxes are those that only impl=fftw has.
var fftwAxes = []bench.Axis{
	option("planner", "FFTW_MEASURE, FFTW_ESTIMATE or FFTW_PATIENT", measure, estimate, patient).AsNeutral(),
	option("arrays", "whether a plan runs on the arrays that it was made for, on new ones, or by FFTW_UNALIGNED on any",
		plannedArrays, newArrays, unalignedArrays).AsNeutral(),
	bench.Option("preserve", "FFTW_PRESERVE_INPUT", "off", "on").AsNeutral(),
}

func option[T ~string](name, doc string, choices ...T) bench.Axis {
	values := make([]string, len(choices))
	for i, choice := range choices {
		values[i] = string(choice)
	}
	return bench.Option(name, doc, values...)
}

// perArray is a number for the input and one for the output.
type perArray struct{ in, out int }

func (a perArray) larger() int { return max(a.in, a.out) }

func (a perArray) equal() bool { return a.in == a.out }

// perArrayOf reads a value such as 2, which is for both arrays, or 1x3.
func perArrayOf(values []int) perArray { return perArray{in: values[0], out: values[len(values)-1]} }

// params is a case, parsed.
type params struct {
	element element.Type
	shape   []int
	dir     direction
	place   place
	batch   int

	stride, pad, gap, offset perArray
	interleave               interleaving

	input   signalKind
	example signalKind
	plans   int
	differ  difference
	callers int

	// These are empty for any implementation but fftw.
	planner  planner
	arrays   arrayUse
	preserve bool
}

func parse(c bench.Case) params {
	rigour, _ := c.Lookup("planner")
	arrays, _ := c.Lookup("arrays")
	preserve, _ := c.Lookup("preserve")
	return params{
		element:    element.Parse(c.Get("type")),
		shape:      c.Shape("n"),
		dir:        direction(c.Get("dir")),
		place:      place(c.Get("place")),
		batch:      c.Int("batch"),
		stride:     perArrayOf(c.Shape("stride")),
		pad:        perArrayOf(c.Shape("pad")),
		gap:        perArrayOf(c.Shape("gap")),
		offset:     perArrayOf(c.Shape("offset")),
		interleave: interleaving(c.Get("interleave")),
		input:      signalKind(c.Get("input")),
		example:    signalKind(c.Get("example")),
		plans:      c.Int("plans"),
		differ:     difference(c.Get("differ")),
		callers:    c.Int("callers"),
		planner:    planner(rigour),
		arrays:     arrayUse(arrays),
		preserve:   preserve == "on",
	}
}

func (p *params) isReal() bool { return !p.element.IsComplex() }

// members returns how many problems, each with its own arrays, the case has.
func (p *params) members() int { return p.plans * p.callers }

const (
	mostPlans   = 1 << 16
	mostCallers = 256
	mostOffset  = 1 << 10
)

func validate(c bench.Case) error {
	p := parse(c)
	oneLayout := p.stride.equal() && p.pad.equal() && p.gap.equal() && p.offset.equal() &&
		p.interleave != interleaveIn && p.interleave != interleaveOut
	switch {
	case p.place == inPlace && !oneLayout:
		return errors.New("a transform in place has one layout for its input and its output")
	case p.place == inPlace && p.isReal() && (p.stride.larger() != 1 || p.interleave != interleaveNone):
		return errors.New("a real transform in place has stride=1 and interleave=none")
	case p.example != noExample && !strings.HasSuffix(c.Problem(), "/"+sawtoothCase):
		return errors.New("the example is " + sawtoothCase)
	case p.plans > mostPlans:
		return fmt.Errorf("the limit for plans is %d", mostPlans)
	case p.callers > mostCallers:
		return fmt.Errorf("the limit for callers is %d", mostCallers)
	case p.callers > 1 && p.plans > 1:
		return errors.New("each of several callers has one plan")
	case p.differ != inLength && p.plans == 1:
		return errors.New("it takes several plans to differ")
	case p.offset.larger() > mostOffset:
		return fmt.Errorf("the limit for offset is %d", mostOffset)
	case p.extent() > bench.MaxSize:
		return errors.New("the arrays would span over 2^52 elements")
	}
	return nil
}

// extent bounds the elements that any one array of the case spans. It is a float,
// so that it cannot wrap around.
func (p *params) extent() float64 {
	last := len(p.shape) - 1
	// A real row in place has up to 2 more elements, and later plans have longer rows.
	row := p.shape[last] + p.pad.larger() + 2 + min(p.plans-1, lengthsOfPlans)
	rows := points(p.shape[:last])
	transform := float64(rows)*float64(row)*float64(p.stride.larger()) + 2*float64(p.gap.larger())
	if p.differ == inDetail {
		transform *= 4 // No detail makes an array larger by more.
	}
	return transform * float64(p.batch)
}

// points returns the size of one transform.
func points(shape []int) int {
	n := 1
	for _, m := range shape {
		n *= m
	}
	return n
}
