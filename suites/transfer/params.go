package transfer

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// A call is what a case measures.
type call string

const (
	pingpong    call = "pingpong"
	stream      call = "stream"
	bistream    call = "bistream"
	messageRate call = "messagerate"

	barrier    call = "barrier"
	bcast      call = "bcast"
	gather     call = "gather"
	gatherv    call = "gatherv"
	scatter    call = "scatter"
	scatterv   call = "scatterv"
	allgather  call = "allgather"
	allgatherv call = "allgatherv"
	alltoall   call = "alltoall"
	alltoallv  call = "alltoallv"
	alltoallw  call = "alltoallw"

	put        call = "put"
	get        call = "get"
	accumulate call = "accumulate"
)

// A family is the calls that share their buffers' layout and their axes.
type family int

const (
	pairFamily family = iota
	collectiveFamily
	oneSidedFamily
)

func (c call) family() family {
	switch c {
	case pingpong, stream, bistream, messageRate:
		return pairFamily
	case put, get, accumulate:
		return oneSidedFamily
	}
	return collectiveFamily
}

// rooted reports whether the call is a collective with a root.
func (c call) rooted() bool {
	return c == bcast || c == gather || c == gatherv || c == scatter || c == scatterv
}

// varying reports whether the call takes a count for each rank.
func (c call) varying() bool {
	return c == gatherv || c == scatterv || c == allgatherv || c == alltoallv || c == alltoallw
}

// canBeInPlace reports whether the call takes MPI_IN_PLACE.
func (c call) canBeInPlace() bool {
	return c.family() == collectiveFamily && c != barrier && c != bcast
}

// A mode is the form of MPI's function.
type mode string

const (
	blocking    mode = "blocking"
	nonblocking mode = "nonblocking"
	persistent  mode = "persistent"
	overlapped  mode = "overlapped"
)

// A division says how much each rank has in a call that takes a count for each.
type division string

const (
	evenParts   division = "even"
	raggedParts division = "ragged"
	singlePart  division = "single"
	idleRank    division = "idle"
)

// A synchronization is how one-sided calls are completed.
type synchronization string

const (
	flushSync     synchronization = "flush"
	exclusiveSync synchronization = "lock"
	sharedSync    synchronization = "shared"
	fenceSync     synchronization = "fence"
)

// A targeting says whose window each rank accesses.
type targeting string

const (
	partnerTarget targeting = "partner"
	nextTarget    targeting = "next"
	rootTarget    targeting = "root"
)

// The values, other than the default, of the axes that have two.
const (
	mixedTypes      = "mixed"
	inPlace         = "in"
	createdWindow   = "create"
	replaceOperator = "replace"
	reversedComm    = "reversed"
	largeCounts     = "large"
	garbageIgnored  = "garbage"
	bottomOrigin    = "bottom"
)

const (
	defaultLayout = "byte"
	// window is the number of messages in an iteration of a stream, each way.
	window = 64
)

func axes() []bench.Axis {
	modeAxis := bench.Option("mode", "the form of the call; overlapped is nonblocking, with untimed computing before the wait",
		blocking, nonblocking, persistent, overlapped).AsNeutral()
	modeAxis.Beside = bench.Names(nonblocking, overlapped)
	modeAxis.Overlap = &bench.Overlap{Alone: string(nonblocking), Exposed: string(overlapped)}
	return []bench.Axis{
		bench.Choice("call", "messages between pairs of ranks, a collective, or a one-sided call",
			pingpong, stream, bistream, messageRate,
			barrier, bcast, gather, gatherv, scatter, scatterv, allgather, allgatherv, alltoall, alltoallv, alltoallw,
			put, get, accumulate),
		bench.Count("n", "bytes of one message, or for each peer; with another layout, its elements", 0),
		modeAxis,
		layout.Axis().Or(defaultLayout),
		bench.Option("types", "all ranks use the layout, or they and their sides differ in types of its signature", "same", mixedTypes).AsNeutral(),
		bench.Option("parts", "of a v or w call: n each, from 0 to n in reverse order with gaps, only the last rank's, or none for rank 0",
			evenParts, raggedParts, singlePart, idleRank),
		bench.Option("place", "in for MPI_IN_PLACE", "out", inPlace),
		bench.Count("root", "the root of a collective or of target=root, or the rank that is late for a barrier", 0).Or("0"),
		bench.Count("pending", "collectives or one-sided calls in an iteration, all in progress at once if their form allows", 1).Or("1"),
		bench.Option("sync", "what completes a one-sided call: MPI_Win_flush, the end of an exclusive or of a shared lock, or MPI_Win_fence",
			flushSync, exclusiveSync, sharedSync, fenceSync).AsNeutral(),
		bench.Option("flavor", "the window is from MPI_Win_allocate or MPI_Win_create", "allocate", createdWindow).AsNeutral(),
		bench.Option("target", "one-sided calls go from each rank of the first half to its partner, from each rank to the next, or from all to the root",
			partnerTarget, nextTarget, rootTarget),
		bench.Option("op", "the operator of accumulate", "sum", replaceOperator),
		bench.Option("comm", "the ranks in their order, or in a communicator that reverses it", "world", reversedComm).AsNeutral(),
		bench.Option("counts", "large calls the large-count function even for counts that fit an int", "int", largeCounts).AsNeutral(),
		bench.Option("ignored", "what is passed for arguments that the standard says are ignored", "empty", garbageIgnored).AsNeutral(),
		bench.Option("origin", "what the displacements of alltoallw count from: the buffer, or MPI_BOTTOM, with absolute addresses in the types",
			"buffer", bottomOrigin).AsNeutral(),
	}
}

// params is a parsed case.
type params struct {
	call    call
	n       int
	mode    mode
	layout  string
	parts   division
	sync    synchronization
	target  targeting
	root    int
	pending int
	ranks   int

	mixed    bool
	inPlace  bool
	created  bool
	replace  bool
	reversed bool
	large    bool
	garbage  bool
	bottom   bool
	onDevice bool

	// view is the data of one message. If viewErr is set, it is empty.
	view    layout.View
	viewErr error
}

func parse(c bench.Case) params {
	p := params{
		call:     call(c.Get("call")),
		n:        c.Int("n"),
		mode:     mode(c.Get("mode")),
		layout:   c.Get("layout"),
		parts:    division(c.Get("parts")),
		sync:     synchronization(c.Get("sync")),
		target:   targeting(c.Get("target")),
		root:     c.Int("root"),
		pending:  c.Int("pending"),
		ranks:    c.Ranks(),
		mixed:    c.Get("types") == mixedTypes,
		inPlace:  c.Get("place") == inPlace,
		created:  c.Get("flavor") == createdWindow,
		replace:  c.Get("op") == replaceOperator,
		reversed: c.Get("comm") == reversedComm,
		large:    c.Get("counts") == largeCounts,
		garbage:  c.Get("ignored") == garbageIgnored,
		bottom:   c.Get("origin") == bottomOrigin,
		onDevice: c.OnDevice(),
	}
	switch {
	case p.layout != defaultLayout:
		p.view, p.viewErr = layout.New(p.layout, p.n)
	case p.sums():
		// MPI has no sum of MPI_BYTE.
		p.view = layout.View{Element: datatype.Uint32, Count: p.n / datatype.Uint32.Size()}
	default:
		p.view = layout.Bytes(p.n)
	}
	if p.viewErr != nil {
		p.view = layout.Bytes(0)
	}
	return p
}

// sums reports whether the call adds to its target.
func (p params) sums() bool { return p.call == accumulate && !p.replace }

// origins returns the number of ranks that make one-sided calls.
func (p params) origins() int {
	if p.target == partnerTarget {
		return max(p.ranks/2, 1)
	}
	return p.ranks
}

// partner returns the rank that is half the communicator away. The last of an odd
// number of ranks has none.
func (p params) partner(rank int) (partner int, found bool) {
	half := p.ranks / 2
	if rank < half {
		return rank + half, true
	}
	return rank - half, rank < 2*half
}
