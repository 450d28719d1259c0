package transfer

import (
	"fmt"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// A member is one rank's part in a case: what all families of calls have in common.
type member struct {
	params
	env     *bench.Env
	comm    *mpi.Comm
	rank    int
	types   [shapes]*elementType
	data    bench.Stream
	buffers []*buffer
	where   device.Memory

	// turn counts the resets of a check. Each has new data, so that a stale result shows.
	turn int
	// iterations counts those since the last reset.
	iterations int
}

func prepare(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	m := &member{params: parse(c), env: env, comm: impl.World(env), data: env.Stream("data"), where: device.MemoryOf(env, c)}
	if err := m.checkLibrary(); err != nil {
		return nil, err
	}
	if err := m.join(); err != nil {
		return nil, err
	}
	if err := m.commitTypes(); err != nil {
		return nil, err
	}
	trial, err := m.prepareCalls()
	if err != nil {
		return nil, err
	}
	return trial, m.where.Attach(trial)
}

func (m *member) prepareCalls() (*bench.Trial, error) {
	switch {
	case m.call == barrier:
		return prepareBarrier(m)
	case m.call.family() == pairFamily:
		return preparePair(m)
	case m.call.family() == oneSidedFamily:
		return prepareOneSided(m)
	}
	return prepareCollective(m)
}

// checkLibrary declines a case that needs functions which the library's version of MPI lacks.
func (m *member) checkLibrary() error {
	library := m.comm.Library()
	if (m.large || m.needsLargeCounts()) && !library.HasLargeCounts() {
		return &bench.Unfit{Reason: "needs the large-count functions of MPI 4, which the library lacks"}
	}
	if m.mode == persistent && m.call.family() == collectiveFamily && !library.HasPersistentCollectives() {
		return &bench.Unfit{Reason: "needs the persistent collectives of MPI 4, which the library lacks"}
	}
	return nil
}

// join finds the case's communicator.
func (m *member) join() error {
	if m.reversed {
		reversed, err := m.comm.Split(0, m.ranks-m.comm.Rank())
		if err != nil {
			return err
		}
		m.env.Defer(reversed.Free)
		m.comm = reversed
	}
	m.rank = m.comm.Rank()
	return nil
}

func (m *member) commitTypes() error {
	for s := range shapes {
		if s != layoutShape && !m.mixed {
			m.types[s] = m.types[layoutShape]
			continue
		}
		one := m.shape(s)
		committed, err := layout.Commit(m.comm.Library(), one)
		if err != nil {
			return err
		}
		m.env.Defer(committed.Free)
		m.types[s] = newElementType(one, committed.Handle)
	}
	return nil
}

// A side is the one on which a rank uses a buffer.
type side int

const (
	sending side = iota
	receiving
)

// typeOf returns the type of a rank's side. With mixed types it differs from that of
// the rank's other side, and from those of the neighbouring ranks.
func (m *member) typeOf(rank int, s side) *elementType { return m.types[(rank+int(s))%int(shapes)] }

// everyone stands for the receiver of data that all ranks get.
const everyone = -1

// streamOf returns the random words of a message. A slot is one of the calls of an iteration.
func (m *member) streamOf(from, to, slot int) bench.Stream {
	words := m.data
	for _, index := range [...]int{from, to, slot, m.turn} {
		words = bench.Stream(words.At(index))
	}
	return words
}

// message returns the data that one rank has for another.
func (m *member) message(from, to, slot int) content { return noise(m.streamOf(from, to, slot)) }

// newInput returns a buffer that the calls only read.
func (m *member) newInput(name string, a arrangement, data contents) *buffer {
	return m.newOutput(name, a, data, nil)
}

// newOutput returns a buffer that the calls write.
func (m *member) newOutput(name string, a arrangement, before, after contents) *buffer {
	b := &buffer{arrangement: a, name: name, memory: m.allocate(name, a.size), before: before, after: after}
	if b.isInput() {
		b.passed = m.where.Input(name, b.memory)
	} else {
		b.passed = m.where.Output(name, b.memory)
	}
	m.buffers = append(m.buffers, b)
	if m.env.Timed && b.isInput() {
		b.fill()
		bench.Freeze(m.env, name, b.memory)
	}
	return b
}

// allocate returns guarded memory. It is aligned for the layout's basic types, whatever the axis align says.
func (m *member) allocate(name string, size int) []byte {
	if m.view.Element.Alignment() <= 1 {
		return bench.Alloc[byte](m.env, name, size)
	}
	return cast.Bytes(bench.Alloc[uint64](m.env, name, (size+7)/8))[:size]
}

// frozen reports whether the harness watches the buffer, which then never needs filling again.
func (m *member) frozen(b *buffer) bool { return m.env.Timed && b.isInput() }

func (m *member) reset() {
	m.iterations = 0
	if !m.env.Timed {
		m.turn++
	}
	for _, b := range m.buffers {
		if !m.frozen(b) {
			b.fill()
		}
	}
}

func (m *member) verify(int) error {
	for _, b := range m.buffers {
		if m.frozen(b) {
			continue
		}
		if err := b.verify(m.property()); err != nil {
			return err
		}
	}
	return nil
}

// property names wrong data after the case's call.
func (m *member) property() string {
	if m.call.family() == pairFamily {
		return "bytes of a message"
	}
	return fmt.Sprint("bytes of ", m.call)
}

// A runner does n iterations, and returns the time that they took.
type runner func(n int) (time.Duration, error)

// replay returns the runner of some recorded calls, of which a rank may have none.
func replay(recording mpi.Recording) runner {
	if len(recording) == 0 {
		return func(int) (time.Duration, error) { return 0, nil }
	}
	return native.Repeat(recording...).Run
}

// runnerOf returns the runner of an iteration on the communicator. A timed one is replayed
// from C. A check makes the calls itself, since a replay gives no statuses.
func (m *member) runnerOf(iteration func(*mpi.Comm) error) (runner, error) {
	if !m.env.Timed {
		return impl.LoopUntilError(func(int) error { return iteration(m.comm) }).Run, nil
	}
	recording, err := m.comm.Record(iteration)
	return replay(recording), err
}

// trial returns the trial of a runner whose iteration holds a number of the calls or
// messages that the case times.
func (m *member) trial(run runner, timed int) *bench.Trial {
	kernel := bench.Kernel{Run: func(n int) (time.Duration, error) {
		elapsed, err := run(n)
		m.iterations += n
		return elapsed / time.Duration(timed), err
	}}
	trial := &bench.Trial{Kernel: kernel, Reset: m.reset, Verify: m.verify}
	// Between ranks of one host, the second pass over large buffers takes a third longer than
	// later ones, in plain C too, and a pass after the poisoning 5% longer. A sample of a
	// smaller case has batches enough for its median to ignore those.
	const largeBytes = 32 << 20
	trial.SettlesSlowly = m.memory() >= largeBytes
	for _, b := range m.buffers {
		if !b.isInput() {
			trial.Outputs = append(trial.Outputs, bench.Updated(b.memory))
		}
	}
	return trial
}
