package transfer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/program"
)

// A collectiveSource is a [source] of a collective that moves data.
type collectiveSource struct {
	*source
	Send, Recv *half
}

// A half is the sending or the receiving side of a collective.
type half struct {
	typed
	// Name is "send" or "recv".
	Name string
	// PerPeer is set if the buffer has a part for each rank, and not a single block.
	PerPeer bool
	// From and To spell the ranks of the message in a block. All ranks get the one to RANKS.
	From, To string
	// Only spells the condition on the ranks that use the buffer, unless all do.
	Only string
}

// Collective returns the source of such a call.
func (s *source) Collective() *collectiveSource {
	send := &half{typed: s.Sending("rank"), Name: "send", From: "rank", To: "RANKS"}
	recv := &half{typed: s.Receiving("rank"), Name: "recv", PerPeer: true, From: "peer", To: "RANKS"}
	switch s.call {
	case bcast:
		recv = &half{typed: send.typed, Name: "recv", From: "root", To: "RANKS"}
	case gather, gatherv:
		recv.Only = "rank == root"
	case scatter, scatterv:
		send = &half{typed: send.typed, Name: "send", PerPeer: true, From: "rank", To: "peer", Only: "rank == root"}
		recv = &half{typed: recv.typed, Name: "recv", From: "root", To: "rank"}
	case alltoall, alltoallv, alltoallw:
		send.PerPeer = true
		send.To = "peer"
		recv.To = "rank"
	}
	if s.call == alltoallw {
		send.typed = s.Sending("2 * rank + peer")
		recv.typed = s.Receiving("2 * rank + peer")
	}
	return &collectiveSource{s, send, recv}
}

// Halves returns the sides that have a buffer on some rank.
func (c *collectiveSource) Halves() []*half {
	if c.call == bcast || c.inPlace && !c.call.rooted() {
		return []*half{c.Recv}
	}
	return []*half{c.Send, c.Recv}
}

// Sends reports whether some rank has a sendbuf.
func (c *collectiveSource) Sends() bool { return len(c.Halves()) == 2 }

// Rooted reports whether the call has a root.
func (c *collectiveSource) Rooted() bool { return c.call.rooted() }

// SlotRoot spells the root of the present slot.
func (c *collectiveSource) SlotRoot() string {
	if c.Slots == 1 {
		return strconv.Itoa(c.root)
	}
	return "(" + program.Plus(strconv.Itoa(c.root), "slot") + ") % RANKS"
}

// Buffer spells the buffer of the present slot.
func (h *half) Buffer() string { return h.Name + "buf" + h.Slot() }

// Bytes returns the size of the buffer.
func (h *half) Bytes() int {
	switch {
	case !h.PerPeer:
		return h.Span(h.N())
	case h.call == alltoallw:
		return h.Blocks(h.ranks)
	case h.parts == raggedParts:
		return h.Span(h.mostElements())
	}
	return h.Span(h.ranks * h.N())
}

// Elements spells how many of the layout a block has.
func (h *half) Elements() string {
	if h.parts == evenParts {
		return "N"
	}
	arguments := []string{h.From, h.To}
	if h.call == scatterv {
		arguments = []string{h.To, "RANKS"}
	}
	if h.parts == raggedParts && h.Slots > 1 {
		arguments = append(arguments, "slot")
	}
	return "elements(" + strings.Join(arguments, ", ") + ")"
}

// Varies reports whether the side has arrays of counts and displacements.
func (h *half) Varies() bool { return h.PerPeer && h.call.varying() }

// Array spells one of those arrays, for the present slot.
func (h *half) Array(kind string) string { return h.Name + kind + h.Slot() }

// At spells the part of a peer in a buffer that is laid out as this side's is.
func (h *half) At(buffer, peer string) string {
	switch {
	case !h.PerPeer:
		return buffer
	case h.call == alltoallw:
		return fmt.Sprintf("%s + %s * %dL", buffer, peer, h.Area())
	case h.Varies():
		return buffer + " + " + h.typed.Bytes(h.Array("displs")+"["+peer+"]")
	}
	return buffer + " + " + h.typed.Bytes("(long)"+peer+" * "+h.Count("N"))
}

// FillAll spells the statements that write the side's messages into a buffer. A further
// condition may limit them.
func (h *half) FillAll(buffer, condition string) string {
	conditions := slices.DeleteFunc([]string{h.Only, condition}, func(c string) bool { return c == "" })
	fill := h.Fill(h.At(buffer, "peer"), h.Elements(), h.From, h.To, h.Call())
	switch {
	case h.PerPeer && h.Only != "" && condition == "":
		return "for (int peer = 0; peer < RANKS && " + h.Only + "; peer++)\n" + fill
	case len(conditions) > 0:
		fill = "if (" + strings.Join(conditions, " && ") + ")\n" + fill
	}
	if h.PerPeer {
		return "for (int peer = 0; peer < RANKS; peer++)\n" + fill
	}
	return fill
}

// Inputs spells the statements that give the buffers what they hold before the call.
func (c *collectiveSource) Inputs() string {
	switch {
	case c.call == bcast:
		return c.Recv.FillAll(c.Recv.Buffer(), "rank == root")
	case c.inPlace && c.Send.PerPeer && c.Recv.PerPeer:
		outgoing := *c.Recv
		outgoing.From, outgoing.To = "rank", "peer"
		return outgoing.FillAll(c.Recv.Buffer(), "")
	}
	var statements string
	if c.Sends() {
		statements = c.Send.FillAll(c.Send.Buffer(), "")
	}
	if c.inPlace && c.Recv.PerPeer {
		statements += "\n" + c.Recv.FillAll(c.Recv.Buffer(), "peer == rank")
	}
	return statements
}

// Outputs spells those that write the right result.
func (c *collectiveSource) Outputs() string {
	if c.inPlace && !c.Recv.PerPeer {
		return c.Recv.FillAll("want"+c.Slot(), "rank != root")
	}
	return c.Recv.FillAll("want"+c.Slot(), "")
}

// ElementsFunction spells [collective.elements], or returns "" if all parts are even.
func (c *collectiveSource) ElementsFunction() string {
	const head = "static long elements(int from, int to"
	const comment = "// How many elements one rank has for another, or for all if that is RANKS.\n"
	switch c.parts {
	case singlePart:
		return comment + head + ") { return from == RANKS - 1 || to == RANKS - 1 ? N : 0; }"
	case idleRank:
		return comment + head + ") { return from == 0 || to == 0 ? 0 : N; }"
	case raggedParts:
		if c.Slots > 1 {
			return comment + head + ", int slot) {\n" + c.raggedBody("slot") + "\n}"
		}
		return comment + head + ") {\n" + c.raggedBody("0") + "\n}"
	}
	return ""
}

// raggedBody lists the case's own counts. If they are too many, it has a rule that gives like ones.
func (c *collectiveSource) raggedBody(slot string) string {
	const mostListed = 1000
	receivers := []int{everyone}
	column := "to - RANKS"
	if c.Send.PerPeer && c.Recv.PerPeer {
		receivers = make([]int, c.ranks)
		for rank := range receivers {
			receivers[rank] = rank
		}
		column = "to"
	}
	if c.Slots*c.ranks*len(receivers) > mostListed {
		return "return from == to ? N : (" + program.Plus("from / 2 + to / 2 + (from ^ to)", slot) + ") % 4 * (long)N / 3;"
	}
	counts := c.Env().Stream("counts")
	table := program.List(c.Slots, func(slot int) string {
		call := collective{member: &member{params: c.params}, counts: bench.Stream(counts.At(slot))}
		return program.List(c.ranks, func(from int) string {
			return program.List(len(receivers), func(i int) string { return strconv.Itoa(call.elements(from, receivers[i])) })
		})
	})
	return fmt.Sprintf("static const long counts[][RANKS][%d] = %s;\nreturn counts[%s][from][%s];", len(receivers), table, slot, column)
}

// Name returns that of the function of MPI.
func (c *collectiveSource) Name() string {
	name := "MPI_" + strings.ToUpper(string(c.call[:1])) + string(c.call[1:])
	switch c.mode {
	case blocking:
		return name
	case persistent:
		return name + "_init"
	}
	return program.Nonblocking(name)
}

// Statement spells the call. Its root may pass other arguments than the rest do.
func (c *collectiveSource) Statement() string {
	atRoot := c.statement(true)
	if others := c.statement(false); others != atRoot {
		return "if (rank == root)\n" + atRoot + "\nelse\n" + others
	}
	return atRoot
}

// PassesNowhere reports whether the call passes an address of no memory.
func (c *collectiveSource) PassesNowhere() bool { return strings.Contains(c.Statement(), nowhere) }

// nowhere is the variable that holds it.
const nowhere = "nowhere"

func (c *collectiveSource) statement(isRoot bool) string {
	send, recv := c.Send.arguments(), c.Recv.arguments()
	scatters := c.call == scatter || c.call == scatterv
	unused := "NULL"
	if c.garbage {
		unused = nowhere
	}
	switch {
	case c.call == bcast:
	case c.call.rooted() && !isRoot && scatters:
		send = c.Send.ignored(unused)
	case c.call.rooted() && !isRoot:
		recv = c.Recv.ignored(unused)
	case !c.inPlace:
	case scatters:
		recv = c.Recv.ignored("MPI_IN_PLACE")
	default:
		send = c.Send.ignored("MPI_IN_PLACE")
	}
	var arguments []string
	switch {
	case c.call == bcast:
		arguments = []string{recv, "root"}
	case c.call.rooted():
		arguments = []string{send, recv, "root"}
	case c.call != barrier:
		arguments = []string{send, recv}
	}
	arguments = append(arguments, c.Comm())
	if c.mode == persistent {
		arguments = append(arguments, "MPI_INFO_NULL")
	}
	if c.mode != blocking {
		arguments = append(arguments, "&requests["+program.Plus(strings.Trim(c.Slot(), "[]"))+"]")
	}
	return program.Call(c.Function(c.Name()), arguments...)
}

// arguments spells those of the side.
func (h *half) arguments() string {
	if !h.Varies() {
		return h.Block(h.Buffer(), h.Elements())
	}
	types := h.Handle()
	if h.call == alltoallw {
		types = h.Array("types")
	}
	address := program.Plus(h.Buffer(), strconv.Itoa(h.Origin))
	if h.bottom {
		address = "MPI_BOTTOM"
	}
	return strings.Join([]string{address, h.Array("counts"), h.Array("displs"), types}, ", ")
}

// ignored spells the arguments of a side that the standard says are ignored, but for an address.
func (h *half) ignored(address string) string {
	switch {
	case h.garbage && h.call == alltoallw:
		return address + strings.Repeat(", "+nowhere, 3)
	case h.garbage && h.Varies():
		return address + strings.Repeat(", "+nowhere, 2) + ", MPI_DATATYPE_NULL"
	case h.garbage:
		return address + ", -12345, MPI_DATATYPE_NULL"
	case h.call == alltoallw:
		return address + ", NULL, NULL, NULL"
	case h.Varies():
		return address + ", NULL, NULL, MPI_BYTE"
	}
	return address + ", 0, MPI_BYTE"
}
