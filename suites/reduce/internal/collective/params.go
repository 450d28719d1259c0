package collective

import (
	"github.com/hpcbench/hpcbench/bench"
)

// A call is one of MPI's reductions.
type call string

const (
	allreduce     call = "allreduce"
	reduce        call = "reduce"
	reduceScatter call = "reducescatter"
	scan          call = "scan"
	exscan        call = "exscan"
	reduceLocal   call = "local" // MPI_Reduce_local, which sends no message
)

// collectiveCalls are those in which all ranks take part.
var collectiveCalls = []call{allreduce, reduce, reduceScatter, scan, exscan}

// Calls names MPI's reductions.
var Calls = append(bench.Names(collectiveCalls...), string(reduceLocal))

// A distribution says how the operands are drawn.
type distribution string

const (
	distUniform  distribution = "uniform"
	distExtremes distribution = "extremes"
	// distPositive keeps integers and their sums below the sign bit. Such cases still
	// judge a library that is known to go wrong above it.
	distPositive distribution = "positive"
)

// A division says how reduce-scatter divides the result among the ranks.
type division string

const (
	blockParts  division = "block"
	evenParts   division = "even"
	raggedParts division = "ragged"
)

// A communicator says which ranks reduce together.
type communicator string

const (
	commWorld    communicator = "world"
	commReversed communicator = "reversed"
	commHalves   communicator = "halves"
	commSelf     communicator = "self"
)

// A skew names the buffer that starts one number later than the other.
type skew string

const (
	skewNone skew = "none"
	skewSend skew = "sendbuf"
	skewRecv skew = "recvbuf"
)

// A toggle is an axis of two values, of which the first is the default.
type toggle struct{ name, doc, off, on string }

func (t toggle) axis() bench.Axis { return bench.Option(t.name, t.doc, t.off, t.on).AsNeutral() }

func (t toggle) isOn(c bench.Case) bool { return c.Get(t.name) == t.on }

var (
	callbackToggle = toggle{"callback", "the language of the operator; in C, one that MPI predefines is MPI's own", "c", "go"}
	placeToggle    = toggle{"place", "whether the input is in the result's buffer: MPI_IN_PLACE", "out", "in"}
	modeToggle     = toggle{"mode", "nonblocking starts the call, then waits for it", "blocking", "nonblocking"}
	unusedToggle   = toggle{"unused", "what a rank that gets no result passes for recvbuf", "buffer", "null"}
	handlesToggle  = toggle{"handles", "whether a check frees the communicator, the datatype and the operator before it waits", "kept", "freed"}
)

var rootAxis = bench.Count("root", "the rank that gets the result of call=reduce", 0).Or("0").AsNeutral()

// axes are those that MPI's calls have beyond the suite's.
var axes = []bench.Axis{
	callbackToggle.axis(),
	placeToggle.axis(),
	modeToggle.axis(),
	rootAxis,
	bench.Option("parts", "how reducescatter divides the result: evenly, by MPI_Reduce_scatter_block where n allows; "+
		"evenly, by a list of counts; or at random", blockParts, evenParts, raggedParts).AsNeutral(),
	bench.Option("comm", "the communicator: all ranks, all in reverse order, the even and the odd ones apart, or each alone",
		commWorld, commReversed, commHalves, commSelf).AsNeutral(),
	bench.Option("layout", "the derived datatype on which an operator in Go works",
		dense, padded, shifted, negative, spread, columns, backward).AsNeutral(),
	bench.Count("alive", "user operators and datatypes that exist during the call", 1).Or("1").AsNeutral(),
	bench.Count("bundle", "how many of the n operands make one element of that datatype", 1).Or("1").AsNeutral(),
	bench.Option("skew", "the buffer that starts one number later than align says", skewNone, skewSend, skewRecv).AsNeutral(),
	unusedToggle.axis(),
	bench.Count("pending", "calls in progress at once, in a check; mode is that of the last", 1).Or("1").AsNeutral(),
	handlesToggle.axis(),
	bench.MemoryAxis,
}

// params is a parsed case.
type params struct {
	call    call
	op      *operator
	typ     *basic
	n       int
	dist    distribution
	example *example // or nil
	ranks   int
	repeat  int

	// These are for MPI and NCCL.
	inPlace  bool
	root     int
	onDevice bool
	onNCCL   bool

	// The rest is for MPI. Other implementations have the defaults.
	inGo        bool // The operator is a callback into Go.
	nonblocking bool
	nullRecv    bool // A rank that gets no result passes no recvbuf.
	freeHandles bool // The handles are freed before the wait.
	parts       division
	comm        communicator
	layout      layoutName
	alive       int
	bundle      int
	skew        skew
	pending     int
}

func parse(c bench.Case) params {
	p := params{
		call:    call(c.Get("call")),
		op:      operatorNamed(c.Get("op")),
		typ:     basicNamed(c.Get("type")),
		n:       c.Int("n"),
		dist:    distribution(c.Get("dist")),
		example: examples[c.Get("example")],
		ranks:   c.Ranks(),
		repeat:  c.Repeat(),
		parts:   blockParts,
		comm:    commWorld,
		layout:  dense,
		alive:   1,
		bundle:  1,
		skew:    skewNone,
		pending: 1,
	}
	if !c.Has(placeToggle.name) {
		return p
	}
	p.inPlace = placeToggle.isOn(c)
	p.root = c.Int(rootAxis.Name)
	p.onNCCL = !c.Has(callbackToggle.name)
	p.onDevice = p.onNCCL || c.OnDevice()
	if p.onNCCL {
		return p
	}
	p.inGo = callbackToggle.isOn(c)
	p.nonblocking = modeToggle.isOn(c)
	p.nullRecv = unusedToggle.isOn(c)
	p.freeHandles = handlesToggle.isOn(c)
	p.parts = division(c.Get("parts"))
	p.comm = communicator(c.Get("comm"))
	p.layout = layoutName(c.Get("layout"))
	p.alive = c.Int("alive")
	p.bundle = c.Int("bundle")
	p.skew = skew(c.Get("skew"))
	p.pending = c.Int("pending")
	return p
}

// hasAllRanks reports whether the case's ranks are in one communicator.
func (p *params) hasAllRanks() bool { return p.comm == commWorld || p.comm == commReversed }

// isUserDefined reports whether the operator is one that MPI_Op_create makes.
func (p *params) isUserDefined() bool { return p.op.predefined == nil || p.inGo }

// overwritesInput reports whether a call reads operands from the buffer of its result.
func (p *params) overwritesInput() bool { return p.inPlace || p.call == reduceLocal }
