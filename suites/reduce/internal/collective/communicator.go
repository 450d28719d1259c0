package collective

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

// within returns this rank's communicator.
func (c communicator) within(world *mpi.Comm) (*mpi.Comm, error) {
	switch c {
	case commReversed:
		return world.Split(0, -world.Rank())
	case commHalves:
		return world.Split(world.Rank()%2, world.Rank())
	case commSelf:
		return world.Library().Self(), nil
	default:
		return world, nil
	}
}

// groupWithin returns the ranks of this rank's communicator, in its order, as a part
// of the case's group.
func (c communicator) groupWithin(all bench.Group) bench.Group {
	switch c {
	case commReversed:
		return subgroup{Group: all, first: all.Size() - 1, step: -1, size: all.Size()}
	case commHalves:
		parity := all.Rank() % 2
		return subgroup{Group: all, first: parity, step: 2, size: (all.Size() - parity + 1) / 2}
	case commSelf:
		return bench.Alone{}
	default:
		return all
	}
}

// A subgroup is the ranks first, first + step and so on of a group.
type subgroup struct {
	bench.Group
	first, step, size int
}

func (s subgroup) Rank() int { return (s.Group.Rank() - s.first) / s.step }

func (s subgroup) Size() int { return s.size }

func (s subgroup) Send(to int, message []byte) error { return s.Group.Send(s.first+to*s.step, message) }

func (s subgroup) Receive(from int) ([]byte, error) { return s.Group.Receive(s.first + from*s.step) }
