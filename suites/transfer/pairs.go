package transfer

import (
	"cmp"
	"math"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

// All data has one tag, so the messages of a window must arrive in their order.
const (
	dataTag            = 100
	acknowledgementTag = 101
)

// A pair is a rank's messages with its partner. The lower of the two leads.
type pair struct {
	*member
	other int
	steps []*step
	// in is the buffer whose blocks are received by the first operations of arrivals.
	in       *buffer
	arrivals *step
}

func preparePair(m *member) (*bench.Trial, error) {
	p := &pair{member: m}
	other, paired := m.partner(m.rank)
	if paired {
		p.other = other
		if err := p.plan(); err != nil {
			return nil, err
		}
	}
	run, err := m.runnerOf(p.iterate)
	if err != nil {
		return nil, err
	}
	trial := m.trial(run, p.messages())
	if p.call != pingpong {
		trial.Calls = p.messages()
	}
	trial.Verify = func(n int) error { return cmp.Or(m.verify(n), p.verifyStatuses()) }
	return trial, nil
}

// messages returns the number in an iteration of one pair, but for the acknowledgement.
func (p *pair) messages() int {
	switch p.call {
	case pingpong:
		return 2
	case bistream:
		return 2 * window
	}
	return window
}

func (p *pair) leads() bool { return p.rank < p.other }

func (p *pair) plan() error {
	if p.call == pingpong {
		return p.planRoundTrip()
	}
	return p.planWindow()
}

func (p *pair) planRoundTrip() error {
	departure, err := p.newStep(p.mode, p.sends(1)...)
	if err != nil {
		return err
	}
	p.arrivals, err = p.newStep(p.mode, p.receives(1)...)
	if p.leads() {
		p.steps = []*step{departure, p.arrivals}
	} else {
		p.steps = []*step{p.arrivals, departure}
	}
	return err
}

func (p *pair) planWindow() error {
	var operations []mpi.Operation
	if p.call == bistream || !p.leads() {
		operations = p.receives(window)
	}
	if p.call == bistream || p.leads() {
		operations = append(operations, p.sends(window)...)
	}
	form := nonblocking
	if p.mode == persistent {
		form = persistent
	}
	messages, err := p.newStep(form, operations...)
	if err != nil {
		return err
	}
	p.arrivals = messages

	nothing := mpi.Bytes([]byte{})
	acknowledge := mpi.Send(nothing, p.other, acknowledgementTag)
	if p.leads() {
		acknowledge = mpi.Recv(nothing, p.other, acknowledgementTag)
	}
	acknowledgement, err := p.newStep(blocking, acknowledge)
	p.steps = []*step{messages, acknowledgement}
	return err
}

func (p *pair) newSendBuffer(messages int) *buffer {
	blocks := apart(p.typeOf(p.rank, sending), p.view.Count, messages)
	return p.newInput("sendbuf", blocks, func(i int) content { return p.message(p.rank, p.other, i) })
}

func (p *pair) newReceiveBuffer(messages int) *buffer {
	blocks := apart(p.typeOf(p.rank, receiving), p.view.Count, messages)
	return p.newOutput("recvbuf", blocks, empty, func(i int) content { return p.message(p.other, p.rank, i) })
}

// sends returns the operations that send some messages, each from its own block.
func (p *pair) sends(messages int) []mpi.Operation {
	out := p.newSendBuffer(messages)
	operations := make([]mpi.Operation, messages)
	for i := range operations {
		operations[i] = mpi.Send(out.argument(i), p.other, dataTag)
	}
	return operations
}

// receives returns the operations that receive some messages, each into its own block.
func (p *pair) receives(messages int) []mpi.Operation {
	p.in = p.newReceiveBuffer(messages)
	operations := make([]mpi.Operation, messages)
	for i := range operations {
		operations[i] = mpi.Recv(p.in.argument(i), p.other, dataTag)
	}
	return operations
}

func (p *pair) iterate(c *mpi.Comm) error {
	for _, s := range p.steps {
		if err := s.run(c); err != nil {
			return err
		}
	}
	return nil
}

// verifyStatuses judges the source, the tag and the count of each message that a check has received.
func (p *pair) verifyStatuses() error {
	if p.in == nil || p.env.Timed {
		return nil
	}
	for i, block := range p.in.blocks {
		status := p.arrivals.statuses[i]
		count, err := status.Count(block.typ.handle)
		if err != nil {
			return err
		}
		want := block.count
		if want > math.MaxInt32 {
			want = mpi.Undefined
		}
		if status.Source() != p.other || status.Tag() != dataTag || count != want {
			return bench.Wrongf("status of a message", "message %d has source %d, tag %d and count %d, want %d, %d and %d",
				i, status.Source(), status.Tag(), count, p.other, dataTag, want)
		}
	}
	return nil
}
