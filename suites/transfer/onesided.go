package transfer

import (
	"cmp"
	"errors"
	"strings"
	"time"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// A oneSided is a rank's part in one-sided calls: as an origin, as a target, both or neither.
//
// A window has a block for each pending put or get of each of its origins. The pending
// calls of an origin that replaces share one block, where the last must win. All sums go
// to one block, where none may be lost.
type oneSided struct {
	*member
	window  *mpi.Window
	exposed *buffer // the window's memory
	number  datatype.Type

	// An origin has a block of local and a target for each pending call.
	local   *buffer
	targets []mpi.Target
}

func prepareOneSided(m *member) (*bench.Trial, error) {
	o := &oneSided{member: m, number: m.number()}
	o.planOrigin()
	if err := o.openWindow(); err != nil {
		return nil, err
	}
	run := impl.LoopUntilError(func(int) error { return o.iterate(o.window) }).Run
	if m.env.Timed {
		recording, err := o.window.Record(o.iterate)
		if err != nil {
			return nil, err
		}
		run = replay(recording)
	}
	trial := m.trial(func(n int) (time.Duration, error) {
		elapsed, err := run(n)
		if err != nil || m.sync == fenceSync {
			return elapsed, err
		}
		// A target waits inside MPI, since many libraries make progress only there.
		return elapsed, m.comm.Barrier()
	}, m.pending)
	trial.Outputs = append(trial.Outputs, bench.Updated(o.exposed.memory))
	trial.Load = o.fillWindow
	trial.Store = o.readWindow
	trial.Verify = func(n int) error { return cmp.Or(m.verify(n), o.exposed.verify(m.property())) }
	return trial, nil
}

// targetOf returns the rank whose window a rank accesses, if it is an origin.
func (o *oneSided) targetOf(rank int) (target int, isOrigin bool) {
	switch o.target {
	case nextTarget:
		return (rank + 1) % o.ranks, true
	case rootTarget:
		return o.root, true
	}
	// A rank that is alone is its own partner.
	return rank + o.ranks/2, rank < o.origins()
}

// originsOf returns the consecutive ranks that access a rank's window.
func (o *oneSided) originsOf(rank int) (first, count int) {
	switch {
	case o.target == rootTarget && rank == o.root:
		return 0, o.ranks
	case o.target == rootTarget:
		return 0, 0
	case o.target == nextTarget:
		return (rank + o.ranks - 1) % o.ranks, 1
	}
	first = rank - o.ranks/2
	if first < 0 || first >= o.origins() {
		return 0, 0
	}
	return first, 1
}

// blockOf returns the block of a window for a pending call of the window's ith origin.
func (o *oneSided) blockOf(i, slot int) int {
	switch {
	case o.sums():
		return 0
	case o.replace:
		return i
	}
	return i*o.pending + slot
}

// windowMargin is the gap at each end of a window, which stands for the guard zone that
// allocated memory lacks. It differs from that zone by half a page, because some CPUs copy
// several times more slowly between places that lie at nearly the same offset in their pages.
const windowMargin = bench.GuardBytes + 2048

// windowOf returns the arrangement of a rank's window, which is empty if it has no origin.
func (o *oneSided) windowOf(rank int) arrangement {
	_, origins := o.originsOf(rank)
	if origins == 0 {
		return arrangement{}
	}
	a := arrangement{size: windowMargin}
	for range o.blockOf(origins-1, o.pending-1) + 1 {
		a.add(o.typeOf(rank, receiving), o.view.Count)
	}
	a.size += windowMargin
	return a
}

// unitOf returns the bytes in a displacement of a rank's window. With mixed types ranks differ in it too.
func (o *oneSided) unitOf(rank int) int {
	if o.mixed {
		return areaAlignment >> (rank % 3)
	}
	return 1
}

// operand returns the data of a call, or with everyone as its origin, what a window starts with.
func (o *oneSided) operand(origin, target, slot int) content {
	if o.sums() && o.number == datatype.Float64 {
		return fractions(o.streamOf(origin, target, slot))
	}
	return o.message(origin, target, slot)
}

func (o *oneSided) planOrigin() {
	target, isOrigin := o.targetOf(o.rank)
	if !isOrigin {
		return
	}
	blocks := apart(o.typeOf(o.rank, sending), o.view.Count, o.pending)
	data := func(slot int) content { return o.operand(o.rank, target, slot) }
	if o.call == get {
		o.local = o.newOutput("the origin's buffer", blocks, empty, data)
	} else {
		o.local = o.newInput("the origin's buffer", blocks, data)
	}
	remote := o.windowOf(target)
	first, _ := o.originsOf(target)
	for slot := range o.pending {
		b := remote.blocks[o.blockOf(o.rank-first, slot)]
		o.targets = append(o.targets, mpi.Target{Rank: target, Displacement: b.origin / o.unitOf(target), Count: b.count, Type: b.typ.handle})
	}
}

func (o *oneSided) openWindow() error {
	const name = "the window"
	o.exposed = &buffer{arrangement: o.windowOf(o.rank), name: name}
	switch {
	case o.call == get:
		o.exposed.before = o.transferred
	case o.sums():
		o.exposed.before = o.initial
		o.exposed.after = o.summed
	default:
		o.exposed.before = empty
		o.exposed.after = o.transferred
	}
	var err error
	if o.created {
		o.window, err = o.comm.CreateWindow(o.allocate(name, o.exposed.size), o.unitOf(o.rank))
	} else {
		o.window, err = o.comm.AllocateWindow(o.exposed.size, o.unitOf(o.rank))
	}
	if err != nil {
		return unlessWindowsAreOff(err)
	}
	o.env.Defer(o.window.Free)
	o.exposed.memory = o.window.Memory()
	if o.env.Assumed.Has(faults.ModelRoundedWindow) {
		o.expectRoundedBase()
	}
	if o.large {
		if err := o.window.UseLargeCounts(); err != nil {
			return err
		}
	}
	if o.sync != flushSync {
		return nil
	}
	// The lock outlasts the verification, so that only the flush can have completed a call.
	o.env.Defer(o.window.UnlockAll)
	return o.window.LockAll(true)
}

// expectRoundedBase moves the blocks of the window to where a library finds them that
// rounds the window's address down to a multiple of 16. The margin has room for that.
func (o *oneSided) expectRoundedBase() {
	excess := int(uintptr(unsafe.Pointer(unsafe.SliceData(o.exposed.memory))) % 16)
	for i := range o.exposed.blocks {
		o.exposed.blocks[i].origin -= excess
	}
}

// transferred returns the data that a block of this rank's window gives or gets.
func (o *oneSided) transferred(block int) content {
	first, _ := o.originsOf(o.rank)
	if o.replace {
		return o.operand(first+block, o.rank, o.pending-1)
	}
	return o.operand(first+block/o.pending, o.rank, block%o.pending)
}

func (o *oneSided) initial(int) content { return o.operand(everyone, o.rank, 0) }

func (o *oneSided) summed(block int) content {
	sum := total{initial: o.initial(block), times: o.iterations, add: adders[o.number]}
	first, origins := o.originsOf(o.rank)
	for origin := first; origin < first+origins; origin++ {
		for slot := range o.pending {
			sum.addends = append(sum.addends, o.operand(origin, o.rank, slot))
		}
	}
	return sum
}

// iterate makes the pending calls, and completes them.
func (o *oneSided) iterate(w *mpi.Window) error {
	if o.sync == fenceSync {
		if err := o.access(w); err != nil {
			return err
		}
		return w.Fence()
	}
	if len(o.targets) == 0 {
		return nil
	}
	target := o.targets[0].Rank
	if o.sync == flushSync {
		if err := o.access(w); err != nil {
			return err
		}
		return w.Flush(target)
	}
	kind := mpi.Exclusive
	if o.sync == sharedSync {
		kind = mpi.Shared
	}
	if err := w.Lock(kind, target); err != nil {
		return err
	}
	if err := o.access(w); err != nil {
		return err
	}
	return w.Unlock(target)
}

func (o *oneSided) access(w *mpi.Window) error {
	for slot, target := range o.targets {
		local := o.local.argument(slot)
		var err error
		switch {
		case o.call == put:
			err = w.Put(local, target)
		case o.call == get:
			err = w.Get(local, target)
		case o.replace:
			err = w.Accumulate(local, target, mpi.Replace)
		default:
			err = w.Accumulate(local, target, mpi.Sum)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fillWindow resets the window, and returns once all ranks may access it. Like readWindow,
// it synchronizes as the standard requires in either of its memory models.
func (o *oneSided) fillWindow() error {
	var err error
	switch o.sync {
	case fenceSync:
		o.exposed.fill()
		return o.window.Fence()
	case flushSync:
		o.exposed.fill()
		err = o.window.Sync()
	default:
		err = o.underOwnLock(o.exposed.fill)
	}
	if err != nil {
		return err
	}
	return o.comm.Barrier()
}

// readWindow lets this rank see what the calls have left in its window.
func (o *oneSided) readWindow() error {
	switch o.sync {
	case fenceSync:
		return nil
	case flushSync:
		return o.window.Sync()
	}
	return o.underOwnLock(func() {})
}

func (o *oneSided) underOwnLock(f func()) error {
	if err := o.window.Lock(mpi.Exclusive, o.rank); err != nil {
		return err
	}
	f()
	return o.window.Unlock(o.rank)
}

// unlessWindowsAreOff turns the error of making a window into a skip, if it is Open
// MPI's way to say that no enabled component reaches these ranks. Debian's settings
// leave none for hosts that are joined by TCP.
func unlessWindowsAreOff(err error) error {
	if refusal, ok := errors.AsType[*mpi.Error](err); ok && strings.HasPrefix(refusal.Text, "MPI_ERR_WIN:") {
		return &bench.Unfit{Reason: "the library has no one-sided component for these ranks; over TCP, Open MPI 4 needs OMPI_MCA_osc=pt2pt"}
	}
	return err
}
