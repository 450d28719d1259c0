package datatype

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// A method is what an iteration does.
type method string

const (
	methodPack       method = "pack"
	methodUnpack     method = "unpack"
	methodCommit     method = "commit"
	methodSend       method = "send"       // a message with the type on both sides
	methodManual     method = "manual"     // a message of bytes that Go packs and unpacks
	methodContiguous method = "contiguous" // a message of as many bytes, without gaps
)

// isLocal reports whether the method stays within one process.
func (m method) isLocal() bool { return m == methodPack || m == methodUnpack || m == methodCommit }

// A mode says which calls carry a message.
type mode string

const (
	standard    mode = "standard"
	synchronous mode = "synchronous"
	nonblocking mode = "nonblocking"
	probed      mode = "probed"
	sendrecv    mode = "sendrecv"
	posted      mode = "posted"
	overlapped  mode = "overlapped"
	bcast       mode = "bcast"
	gather      mode = "gather"
	scatter     mode = "scatter"
	allgather   mode = "allgather"
	alltoall    mode = "alltoall"
)

// A source says what type the sender gives to MPI.
type source string

const (
	sourceTyped  source = "typed"
	sourcePacked source = "packed"
)

// An origin is what the displacements of a type count from.
type origin string

const (
	originBuffer origin = "buffer"
	originBottom origin = "bottom" // MPI_BOTTOM
)

// allRoots is the root of a collective that runs from each rank in turn.
const allRoots = -1

var axes = []bench.Axis{
	layout.Axis(),
	{
		Name:   "method",
		Doc:    "pack, unpack, create and commit the type; on MPI also send with it, pack in Go and send, or send as many bytes with no gaps",
		Values: bench.Names(methodPack, methodUnpack, methodCommit, methodSend, methodManual, methodContiguous),
		Beside: bench.Names(methodSend, methodManual, methodContiguous),
	},
	bench.Count("n", "elements, or the edge of a matrix or a grid", 0),
	bench.Count("alive", "types that exist at once", 1).Or("1").AsNeutral(),
	layout.TraitAxis(),
	exampleAxis(),
}

var mpiAxes = []bench.Axis{
	bench.Option("receive", "the receiver's type: the sender's, its signature with no gaps or with other gaps, or MPI_PACKED",
		layout.Same, layout.Dense, layout.Scattered, layout.Packed),
	bench.Option("source", "the sender's type: the layout, or MPI_PACKED", sourceTyped, sourcePacked),
	bench.Option("mode", "how a message goes: MPI_Send, MPI_Ssend, MPI_Isend with its type freed at once, MPI_Probe and MPI_Get_elements at the receiver, "+
		"MPI_Sendrecv, MPI_Irecv first, two pending at once, or a collective",
		standard, synchronous, nonblocking, probed, sendrecv, posted, overlapped, bcast, gather, scatter, allgather, alltoall).AsNeutral(),
	bench.Count("pieces", "calls among which the elements are packed or unpacked", 1).Or("1").AsNeutral(),
	bench.Count("missing", "basic elements by which the message is shorter than the receive", 0).Or("0"),
	bench.Count("root", "the root of bcast, gather and scatter, or all ranks in turn", 0).Or("all").AsNeutral(),
	bench.Option("origin", "what displacements count from: the buffer, or MPI_BOTTOM, with absolute addresses", originBuffer, originBottom).AsNeutral(),
	bench.Option("children", "the types that the layout is built on: not committed, committed first, or committed first and freed after use",
		layout.Uncommitted, layout.Committed, layout.Freed).AsNeutral(),
	bench.MemoryAxis,
}

// params is a parsed case.
type params struct {
	layout  string
	method  method
	n       int
	alive   int
	traits  string
	example example

	// The rest is for MPI. Other implementations have the defaults.
	ranks    int
	receive  layout.Receiver
	source   source
	mode     mode
	pieces   int
	missing  int
	root     int // or allRoots
	origin   origin
	children layout.Children
	onDevice bool
}

func parse(c bench.Case) params {
	p := params{
		layout:   c.Get("layout"),
		method:   method(c.Get("method")),
		n:        c.Int("n"),
		alive:    c.Int("alive"),
		traits:   c.Get("trait"),
		example:  exampleNamed(c.Get("example")),
		ranks:    c.Ranks(),
		receive:  layout.Same,
		source:   sourceTyped,
		mode:     standard,
		pieces:   1,
		root:     allRoots,
		origin:   originBuffer,
		children: layout.Uncommitted,
	}
	if c.Has("receive") {
		p.receive = layout.Receiver(c.Get("receive"))
		p.source = source(c.Get("source"))
		p.mode = mode(c.Get("mode"))
		p.pieces = c.Int("pieces")
		p.missing = c.Int("missing")
		p.origin = origin(c.Get("origin"))
		p.children = layout.Children(c.Get("children"))
		p.onDevice = c.OnDevice()
		if c.Get("root") != "all" {
			p.root = c.Int("root")
		}
	}
	return p
}

// view returns the type and the count of a case that validate has accepted.
func (p params) view() layout.View {
	v, _ := layout.New(p.layout, p.n)
	return v
}

// writes reports whether the case writes to memory through its layout.
func (p params) writes() bool {
	return p.method == methodUnpack || p.method == methodManual || (p.method == methodSend && p.receive == layout.Same)
}

// sendsPacked reports whether either side of a message is MPI_PACKED.
func (p params) sendsPacked() bool { return p.source == sourcePacked || p.receive == layout.Packed }
