package datatype

import (
	"cmp"
	"errors"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// A message goes from rank 0 to each other rank in turn, and one like it comes
// back. The time is that of one of them: half a round trip. A rank that is alone
// sends to itself. In the modes of [swaps] the time is that of the whole swap.
type message struct {
	env              *bench.Env
	mode             string
	from             source
	to               destination
	out, in          mpi.Buffer
	sender, receiver mpiType
	elements         int // basic elements of the receiver's type that arrive

	// For method=manual, the packer and its buffers.
	packer          *algos.Packer
	packed, arrived []byte

	miscount error // the first wrong count of a status
}

func prepareMessage(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	v, err := layoutOf(c)
	if err != nil {
		return nil, err
	}
	e, method := exampleOf(c), c.Get("method")
	if method == "contiguous" {
		v, e = view{datatype.Byte, v.size()}, example{}
	}
	m := &message{env: env, mode: c.Get("mode"), from: newSource(env, v.without(c.Int("missing")), e)}
	m.to = newDestination(env, v.receiver(c.Get("receive")), swaps[m.mode].arrives(impl.World(env), m.from.packed))
	trial := &bench.Trial{
		Reset:  m.reset,
		Verify: func(int) error { return cmp.Or(e.verify(m.to), m.miscount) },
	}
	if method == "manual" {
		trial.Plan, err = m.packByHand()
	} else {
		trial.Plan, err = m.commit(c.Get("source") == "packed", c.Get("receive") == "packed")
	}
	if err == nil {
		trial.Run, err = m.kernel()
	}
	return trial, err
}

// reset wipes all that the last message left, so that a lost one shows.
func (m *message) reset() {
	m.miscount = nil
	m.to.reset()
	bench.Poison(m.arrived)
}

func (m *message) packByHand() (time.Duration, error) {
	start := time.Now()
	packer, err := algos.NewPacker(m.from.whole())
	took, size := time.Since(start), m.from.size()
	m.packer, m.packed, m.arrived = packer, bench.Alloc[byte](m.env, "the message sent", size), bench.Alloc[byte](m.env, "the message received", size)
	m.out, m.in = mpi.Bytes(m.packed), mpi.Bytes(m.arrived)
	return took, err
}

func (m *message) commit(fromPacked, toPacked bool) (time.Duration, error) {
	m.elements = m.from.whole().Elements()
	if fromPacked {
		m.from.view, m.from.memory = view{datatype.Byte, m.from.size()}, m.from.packed
	}
	var types [2]mpiType
	for i, v := range []view{m.from.view, m.to.view} {
		t, err := newMPIType(m.env, v)
		if err != nil {
			return 0, err
		}
		m.env.Defer(t.free)
		types[i] = t
	}
	m.sender, m.receiver = types[0], types[1]
	if _, swap := swaps[m.mode]; swap && m.from.view == m.to.view {
		m.receiver = m.sender // a library has a short cut for one handle on both sides
	}
	if fromPacked {
		m.sender.handle = mpi.Packed
	}
	if toPacked {
		m.receiver.handle, m.elements = mpi.Packed, m.from.size()
	}
	m.out, m.in = m.sender.buffer(m.from.memory), m.receiver.buffer(m.to.memory)
	// Every rank has the same types, so all refuse them alike, before any waits.
	if _, err := impl.World(m.env).Record(m.roundTrips); err != nil {
		return 0, m.receiver.blame(m.sender.blame(err))
	}
	return m.sender.cost(), nil
}

// kernel replays the calls from C when it can: not if Go has work between them,
// or statuses to judge.
func (m *message) kernel() (func(int) (time.Duration, error), error) {
	world := impl.World(m.env)
	if x, ok := swaps[m.mode]; ok {
		return impl.Together(m.env, impl.Live(func(int) error { return x.run(m, world) })).Run, nil
	}
	k, err := impl.Together(m.env, impl.Live(func(int) error { return m.visit(world, m.send, m.receive) })), error(nil)
	if m.env.Timed && m.packer == nil && m.mode == "standard" {
		k, err = impl.Replay(m.env, world, m.roundTrips)
	}
	messages := time.Duration(max(2*(world.Size()-1), 1))
	return func(n int) (time.Duration, error) {
		elapsed, err := k.Run(n)
		return elapsed / messages, err
	}, err
}

// visit does this rank's part of one iteration. A send may return a request, and
// must if it is to the rank itself, for no library has to buffer a message.
func (m *message) visit(c *mpi.Comm, send func(*mpi.Comm, int) (*mpi.Request, error), receive func(*mpi.Comm, int) error) error {
	first, last := min(1, c.Size()-1), c.Size()-1
	if c.Rank() > 0 {
		first, last = 0, 0
		if err := receive(c, 0); err != nil {
			return err
		}
	}
	for peer := first; peer <= last; peer++ {
		request, err := send(c, peer)
		if err == nil && c.Rank() == 0 {
			err = receive(c, peer)
		}
		if err == nil && request != nil {
			_, err = request.Wait()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// roundTrips is an iteration of plain sends and receives, which can be recorded.
func (m *message) roundTrips(c *mpi.Comm) error {
	return m.visit(c, m.standardSend, func(c *mpi.Comm, peer int) error {
		_, err := c.Recv(m.in, peer, 0)
		return err
	})
}

func (m *message) standardSend(c *mpi.Comm, peer int) (*mpi.Request, error) {
	if peer == c.Rank() {
		return c.Isend(m.out, peer, 0)
	}
	return nil, c.Send(m.out, peer, 0)
}

func (m *message) send(c *mpi.Comm, peer int) (*mpi.Request, error) {
	if m.packer != nil {
		m.packer.Pack(1, m.packed, m.from.memory)
	}
	switch {
	case m.mode == "nonblocking":
		// The standard lets a pending message outlive its type.
		t, err := m.sender.again()
		if err != nil {
			return nil, err
		}
		request, err := c.Isend(t.buffer(m.from.memory), peer, 0)
		return request, errors.Join(err, t.free())
	case m.mode == "synchronous" && peer == c.Rank():
		return c.Issend(m.out, peer, 0)
	case m.mode == "synchronous":
		return nil, c.Ssend(m.out, peer, 0)
	}
	return m.standardSend(c, peer)
}

func (m *message) receive(c *mpi.Comm, peer int) error {
	if m.mode == "probed" {
		if err := m.count(c.Probe(peer, 0)); err != nil {
			return err
		}
	}
	status, err := c.Recv(m.in, peer, 0)
	if m.packer != nil {
		m.packer.Unpack(1, m.to.memory, m.arrived)
		return err
	}
	return m.count(status, err)
}

// count judges the counts in the status of a call that returned err. It keeps a
// wrong one for the verification, since other ranks wait for this one.
func (m *message) count(status *mpi.Status, err error) error {
	if err != nil {
		return err
	}
	count, countErr := status.Count(m.receiver.handle)
	elements, elementsErr := m.elements, error(nil)
	if m.mode == "probed" {
		elements, elementsErr = status.Elements(m.receiver.handle)
	}
	want := 0 // for a type without data
	if size := m.to.element.Size(); size > 0 {
		if want = m.to.arrives / size; m.to.arrives%size != 0 {
			want = mpi.Undefined
		}
	}
	if m.miscount == nil && (count != want || elements != m.elements) {
		m.miscount = bench.Wrongf("counts of a message", "count %d and %d basic elements, want %d and %d (%d is MPI_UNDEFINED), for %d bytes into %s",
			count, elements, want, m.elements, mpi.Undefined, m.to.arrives, m.to.view)
	}
	return errors.Join(countErr, elementsErr)
}
