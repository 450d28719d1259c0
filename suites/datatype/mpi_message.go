package datatype

import (
	"cmp"
	"errors"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// A message is one rank's part of a case that sends data.
//
// The message goes from rank 0 to each other rank in turn, and one like it comes
// back. The time is that of one of them: half a round trip. A rank that is alone
// sends to itself. In the modes of [exchanges] all ranks send at once instead, and
// the time is that of all the calls.
type message struct {
	params
	env *bench.Env
	// sent and received are the views that the case gives to the two sides. Those of from
	// and to differ from them only if a known fault is assumed.
	sent, received   layout.View
	from             layout.Source
	to               layout.Destination
	sender, receiver layout.MPIType
	// outMemory and inMemory are what MPI is given: the memory of from and to, or its copies on a GPU.
	where               device.Memory
	outMemory, inMemory []byte
	// out and in are the two whole buffers, and outType and inType their types. Those
	// differ from sender and receiver only with origin=bottom.
	out, in         mpi.Buffer
	outType, inType layout.MPIType
	elements        int // the basic elements of the receiver's type that arrive

	// The packer and its buffers are for method=manual.
	packer          *algos.Packer
	packed, arrived []byte

	miscount error // the first wrong count of a status
}

func prepareMessage(env *bench.Env, p params, where device.Memory) (*bench.Trial, error) {
	v := p.view()
	if p.method == methodContiguous {
		v = layout.Bytes(v.Size())
		p.example = example{}
	}
	m := &message{params: p, env: env, where: where, sent: v.Without(p.missing), received: v.Receiver(p.receive)}
	m.from = layout.NewSource(env, m.sent.Modelled(env.Assumed), p.example.fill)
	m.to = layout.NewDestination(env, m.received.Modelled(env.Assumed), m.arrives(impl.World(env)))
	describe := m.commitTypes
	if p.method == methodManual {
		describe = m.newPacker
	}
	plan, err := describe()
	if err != nil {
		return nil, err
	}
	kernel, err := m.kernel()
	kernel.Plan = plan
	trial := &bench.Trial{Kernel: kernel, Reset: m.reset, Verify: m.verify}
	return trial, cmp.Or(err, where.Attach(trial))
}

// reset wipes all that the last message left, so that a lost one shows.
func (m *message) reset() {
	m.miscount = nil
	m.to.Reset()
	bench.Poison(m.arrived)
}

func (m *message) verify(int) error { return cmp.Or(m.example.verify(m.to), m.miscount) }

// newPacker prepares a message of bytes that Go packs, and returns the time of its plan.
func (m *message) newPacker() (time.Duration, error) {
	start := time.Now()
	packer, err := algos.NewPacker(m.from.Whole())
	took := time.Since(start)
	m.packer = packer
	m.packed = bench.Alloc[byte](m.env, "the message sent", m.from.Size())
	m.arrived = bench.Alloc[byte](m.env, "the message received", m.from.Size())
	m.out = mpi.Bytes(m.packed)
	m.in = mpi.Bytes(m.arrived)
	return took, err
}

// commitTypes gives MPI the types of both sides, and returns the time of the sender's.
func (m *message) commitTypes() (time.Duration, error) {
	m.elements = m.from.Whole().Elements()
	if m.source == sourcePacked {
		m.sent = layout.Bytes(m.from.Size())
		m.from.View = m.sent
		m.from.Memory = m.from.Packed
	}
	m.outMemory = m.where.Input("the source", m.from.Memory)
	m.inMemory = m.where.Output("the destination", m.to.Memory)
	var err error
	m.sender, err = m.commit(m.sent)
	if err != nil {
		return 0, err
	}
	m.receiver, err = m.commit(m.received)
	if err != nil {
		return 0, err
	}
	if _, isExchange := exchanges[m.mode]; isExchange && m.sent == m.received {
		m.receiver = m.sender // A library has a short cut for one handle on both sides.
	}
	if m.source == sourcePacked {
		m.sender.Handle = mpi.Packed
	}
	if m.receive == layout.Packed {
		m.receiver.Handle = mpi.Packed
		m.elements = m.from.Size()
	}
	m.outType, err = m.fromOrigin(m.sender, m.outMemory)
	if err != nil {
		return 0, err
	}
	m.inType, err = m.fromOrigin(m.receiver, m.inMemory)
	if err != nil {
		return 0, err
	}
	m.out = m.outType.Buffer(m.outMemory)
	m.in = m.inType.Buffer(m.inMemory)
	// Every rank has the same types, so all refuse them alike, before any rank waits.
	if _, err := impl.World(m.env).Record(m.plainRoundTrips); err != nil {
		return 0, m.inType.Blame(m.outType.Blame(err))
	}
	return m.sender.Cost, nil
}

// commit makes a type that lasts as long as the trial.
func (m *message) commit(v layout.View) (layout.MPIType, error) {
	t, err := m.children.CommitAssuming(impl.World(m.env).Library(), v, m.env.Assumed)
	if err == nil {
		m.env.Defer(t.Free)
	}
	return t, err
}

// fromOrigin returns the type of all of some memory, counted from the case's origin.
func (m *message) fromOrigin(t layout.MPIType, memory []byte) (layout.MPIType, error) {
	if m.origin == originBuffer || t.Handle == mpi.Packed {
		return t, nil
	}
	absolute, err := t.Absolute(memory)
	if err == nil {
		m.env.Defer(absolute.Free)
	}
	return absolute, err
}

func (m *message) kernel() (bench.Kernel, error) {
	world := impl.World(m.env)
	if x, isExchange := exchanges[m.mode]; isExchange {
		return impl.LoopUntilError(func(int) error { return x.run(m, world) }), nil
	}
	trips, err := m.roundTripKernel(world)
	messages := time.Duration(max(2*(world.Size()-1), 1))
	return bench.Kernel{Run: func(n int) (time.Duration, error) {
		elapsed, err := trips.Run(n)
		return elapsed / messages, err
	}}, err
}

// roundTripKernel replays the calls from C, unless Go has work between them or has
// statuses to judge.
func (m *message) roundTripKernel(world *mpi.Comm) (bench.Kernel, error) {
	if m.env.Timed && m.packer == nil && m.mode == standard {
		return impl.Replay(world, m.plainRoundTrips)
	}
	return impl.LoopUntilError(func(int) error { return roundTrips(world, m.sendInMode, m.receiveInMode) }), nil
}

// A sendFunc may return a request. It must do so for a message to the rank itself,
// because no library has to buffer that message.
type sendFunc func(c *mpi.Comm, peer int) (*mpi.Request, error)

type receiveFunc func(c *mpi.Comm, peer int) error

// roundTrips does this rank's part of one iteration.
func roundTrips(c *mpi.Comm, send sendFunc, receive receiveFunc) error {
	if c.Rank() > 0 {
		return answer(c, send, receive)
	}
	for peer := min(1, c.Size()-1); peer < c.Size(); peer++ {
		request, err := send(c, peer)
		if err != nil {
			return err
		}
		if err := receive(c, peer); err != nil {
			return err
		}
		if err := finish(request); err != nil {
			return err
		}
	}
	return nil
}

// answer receives the message of rank 0, and sends one back.
func answer(c *mpi.Comm, send sendFunc, receive receiveFunc) error {
	if err := receive(c, 0); err != nil {
		return err
	}
	request, err := send(c, 0)
	if err != nil {
		return err
	}
	return finish(request)
}

// finish waits for the request of a send, if there is one.
func finish(request *mpi.Request) error {
	if request == nil {
		return nil
	}
	_, err := request.Wait()
	return err
}

// plainRoundTrips is an iteration of plain sends and receives, which can be recorded.
func (m *message) plainRoundTrips(c *mpi.Comm) error {
	return roundTrips(c, m.plainSend, m.plainReceive)
}

func (m *message) plainSend(c *mpi.Comm, peer int) (*mpi.Request, error) {
	if peer == c.Rank() {
		return c.Isend(m.out, peer, 0)
	}
	return nil, c.Send(m.out, peer, 0)
}

func (m *message) plainReceive(c *mpi.Comm, peer int) error {
	_, err := c.Recv(m.in, peer, 0)
	return err
}

func (m *message) sendInMode(c *mpi.Comm, peer int) (*mpi.Request, error) {
	if m.packer != nil {
		m.packer.Pack(1, m.packed, m.from.Memory)
	}
	switch {
	case m.mode == nonblocking:
		// The standard lets a pending message outlive its type.
		t, err := m.outType.Again()
		if err != nil {
			return nil, err
		}
		request, err := c.Isend(t.Buffer(m.outMemory), peer, 0)
		return request, errors.Join(err, t.Free())
	case m.mode == synchronous && peer == c.Rank():
		return c.Issend(m.out, peer, 0)
	case m.mode == synchronous:
		return nil, c.Ssend(m.out, peer, 0)
	}
	return m.plainSend(c, peer)
}

func (m *message) receiveInMode(c *mpi.Comm, peer int) error {
	if m.mode == probed {
		if err := m.checkCounts(c.Probe(peer, 0)); err != nil {
			return err
		}
	}
	status, err := c.Recv(m.in, peer, 0)
	if m.packer != nil {
		m.packer.Unpack(1, m.to.Memory, m.arrived)
		return err
	}
	return m.checkCounts(status, err)
}

const countsProperty = "counts of a message"

// checkCounts takes the results of a call, and judges the counts in its status. It
// keeps a wrong count for the verification, since other ranks wait for this rank.
func (m *message) checkCounts(status *mpi.Status, err error) error {
	if err != nil {
		return err
	}
	count, err := status.Count(m.inType.Handle)
	if err != nil {
		return err
	}
	elements := m.elements
	if m.mode == probed {
		elements, err = status.Elements(m.inType.Handle)
	}
	want := wantCount(m.to.Element, m.to.Arrives)
	if m.miscount == nil && (count != want || elements != m.elements) {
		m.miscount = bench.Wrongf(countsProperty, "count %d and %d basic elements, want %d and %d (%d is MPI_UNDEFINED), for %d bytes into %s",
			count, elements, want, m.elements, mpi.Undefined, m.to.Arrives, m.to.View)
	}
	return err
}

// wantCount returns what MPI_Get_count must give for some bytes of a type.
func wantCount(t datatype.Type, bytes int) int {
	size := t.Size()
	switch {
	case size == 0:
		return 0
	case bytes%size != 0:
		return mpi.Undefined
	}
	return bytes / size
}
