package samplesort

import (
	"errors"
	"math"

	"github.com/hpcbench/hpcbench/mpi"
)

// A level is one step of the sort. Its ranks form groups of consecutive ranks, and each
// group gets one range of the keys. This rank's group is the ranks of the next level.
type level struct {
	comm      *mpi.Comm
	ownsComm  bool // whether the sorter made comm, so that no message of the caller's is on it
	firstRank int  // the number of comm's rank 0 in the sorter's communicator
	groups    int
	myGroup   int

	outgoing, incoming []int // counts for each rank, at the last level
}

// newLevels returns the levels of a communicator, down to groups of one rank.
func newLevels(comm *mpi.Comm, mostGroups int) ([]*level, error) {
	l := newLevel(comm, 0, mostGroups)
	levels := []*level{l}
	for !l.isLast() {
		group, err := l.comm.Split(l.myGroup, 0)
		if err != nil {
			return nil, err
		}
		l = newLevel(group, l.firstRank+l.groupStart(l.myGroup), mostGroups)
		l.ownsComm = true
		levels = append(levels, l)
	}
	return levels, nil
}

func newLevel(comm *mpi.Comm, firstRank, mostGroups int) *level {
	l := &level{comm: comm, firstRank: firstRank, groups: groupsFor(comm.Size(), mostGroups)}
	l.myGroup = shares{comm.Size(), l.groups}.owner(comm.Rank())
	return l
}

// groupsFor returns the number of groups at the first level of some ranks. The ranks
// take as few levels as the limit allows, with about as many groups at each.
func groupsFor(ranks, mostGroups int) int {
	levels := 1
	for reach := mostGroups; reach < ranks; reach *= mostGroups {
		levels++
	}
	if levels == 1 {
		return ranks
	}
	return min(int(math.Ceil(math.Pow(float64(ranks), 1/float64(levels)))), mostGroups)
}

// groupStart returns the first rank of a group.
func (l *level) groupStart(group int) int { return shares{l.comm.Size(), l.groups}.start(group) }

// isLast reports whether each group is one rank.
func (l *level) isLast() bool { return l.groups == l.comm.Size() }

// makePrivate replaces the caller's communicator by a duplicate, on which
// point-to-point messages cannot meet those of the caller.
func (l *level) makePrivate() error {
	if l.ownsComm {
		return nil
	}
	duplicate, err := l.comm.Dup()
	if err != nil {
		return err
	}
	l.comm = duplicate
	l.ownsComm = true
	return nil
}

func (l *level) close() error {
	if !l.ownsComm {
		return nil
	}
	return l.comm.Free()
}

// sumOverLowerRanks replaces each count by the sum of those of the lower ranks.
func (l *level) sumOverLowerRanks(counts []int) error {
	err := l.comm.Exscan(mpi.InPlace, mpi.Slice(counts), mpi.Sum)
	if l.comm.Rank() == 0 {
		clear(counts)
	}
	return err
}

// errImpossible is the error of counts that no ranks can have sent.
var errImpossible = errors.New("samplesort: MPI delivered counts of keys that cannot be right")
