package bench

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/hpcbench/hpcbench/internal/cast"
)

// A Group is the ranks of a case, and the way that they agree. It works by plain
// byte messages, never by an operation under test, and yields the CPU while it
// waits. The functions of this file build on it, and every rank must call them
// in the same order. They pass messages along a binomial tree, so that a rank
// sends and receives at most 2⌈log₂ P⌉ each.
type Group interface {
	Rank() int
	Size() int
	// Send and Receive pass one message, which may be empty. Send may wait for the
	// receiver.
	Send(to int, message []byte) error
	Receive(from int) ([]byte, error)
	// Align returns on all ranks at nearly one moment, so that they start a timed
	// batch together. It keeps the CPU while it waits.
	Align() error
}

// Alone is the group of a process that is in no job.
type Alone struct{}

var errAlone = errors.New("a process that is in no job has no rank to talk to")

// Rank returns 0.
func (Alone) Rank() int { return 0 }

// Size returns 1.
func (Alone) Size() int { return 1 }

// Send fails.
func (Alone) Send(int, []byte) error { return errAlone }

// Receive fails.
func (Alone) Receive(int) ([]byte, error) { return nil, errAlone }

// Align does nothing.
func (Alone) Align() error { return nil }

// ErrDamaged is the error of a message that is not what its sender can have sent.
var ErrDamaged = errors.New("MPI damaged a plain message of bytes between two ranks")

// parent returns the rank above another in the tree: the same without its lowest bit.
func parent(rank int) int { return rank & (rank - 1) }

// children returns the ranks below this one, in order. Each heads the run of ranks
// from itself up to the next child.
func children(g Group) []int {
	var ranks []int
	for step := 1; g.Rank()&step == 0 && g.Rank()+step < g.Size(); step *= 2 {
		ranks = append(ranks, g.Rank()+step)
	}
	return ranks
}

// fromParent returns the message that this rank's parent sends. Rank 0 has no parent,
// and keeps its own.
func fromParent(g Group, own []byte) ([]byte, error) {
	if g.Rank() == 0 {
		return own, nil
	}
	return g.Receive(parent(g.Rank()))
}

// Broadcast gives every rank the message of rank 0.
func Broadcast(g Group, message []byte) ([]byte, error) {
	message, err := fromParent(g, message)
	if err != nil {
		return nil, err
	}
	for _, child := range slices.Backward(children(g)) {
		if err := g.Send(child, message); err != nil {
			return nil, err
		}
	}
	return message, nil
}

// Scatter gives each rank its piece of rank 0's message, which has a piece of the
// given size for every rank. A rank handles as many pieces as it has ranks below it.
func Scatter(g Group, message []byte, size int) ([]byte, error) {
	message, err := fromParent(g, message)
	if err != nil {
		return nil, err
	}
	for _, child := range slices.Backward(children(g)) {
		start := (child - g.Rank()) * size
		if start >= len(message) {
			return nil, ErrDamaged
		}
		if err := g.Send(child, message[start:]); err != nil {
			return nil, err
		}
		message = message[:start]
	}
	if len(message) != size {
		return nil, ErrDamaged
	}
	return message, nil
}

// A Merge joins the messages of two neighbouring runs of ranks. It must be
// associative, and need not commute.
type Merge func(lower, higher []byte) ([]byte, error)

// mergeUp gives rank 0 the messages of all ranks, merged.
func mergeUp(g Group, mine []byte, merge Merge) ([]byte, error) {
	for _, child := range children(g) {
		theirs, err := g.Receive(child)
		if err != nil {
			return nil, err
		}
		mine, err = merge(mine, theirs)
		if err != nil {
			return nil, err
		}
	}
	if g.Rank() == 0 {
		return mine, nil
	}
	return nil, g.Send(parent(g.Rank()), mine)
}

// Combine gives every rank the messages of all ranks, merged in the order of ranks.
func Combine(g Group, mine []byte, merge Merge) ([]byte, error) {
	merged, err := mergeUp(g, mine, merge)
	if err != nil {
		return nil, err
	}
	return Broadcast(g, merged)
}

// Prefix is [Combine] that also gives each rank the merged messages of the ranks below
// it. For rank 0 that is nil. The merge must leave its arguments unchanged.
func Prefix(g Group, mine []byte, merge Merge) (before, total []byte, err error) {
	// On the way up, a rank keeps what precedes each child within its own subtree.
	var precedes [][]byte
	total, err = mergeUp(g, mine, func(lower, higher []byte) ([]byte, error) {
		precedes = append(precedes, lower)
		return merge(lower, higher)
	})
	if err == nil && g.Rank() > 0 {
		before, total, err = receivePair(g, parent(g.Rank()))
	}
	if err != nil {
		return nil, nil, err
	}
	for i, child := range slices.Backward(children(g)) {
		beforeChild := precedes[i]
		if g.Rank() > 0 {
			beforeChild, err = merge(before, beforeChild)
			if err != nil {
				return nil, nil, err
			}
		}
		if err := sendPair(g, child, beforeChild, total); err != nil {
			return nil, nil, err
		}
	}
	return before, total, nil
}

// sendPair sends two messages as one, which ends with the length of the first.
func sendPair(g Group, to int, first, second []byte) error {
	return g.Send(to, slices.Concat(first, second, binary.LittleEndian.AppendUint64(nil, uint64(len(first)))))
}

func receivePair(g Group, from int) (first, second []byte, err error) {
	message, err := g.Receive(from)
	if err != nil {
		return nil, nil, err
	}
	end := len(message) - 8
	if end < 0 {
		return nil, nil, ErrDamaged
	}
	cut := binary.LittleEndian.Uint64(message[end:])
	if cut > uint64(end) {
		return nil, nil, ErrDamaged
	}
	return message[:cut:cut], message[cut:end], nil
}

// Barrier returns once every rank has called it.
func Barrier(g Group) error {
	_, err := Combine(g, nil, func(_, _ []byte) ([]byte, error) { return nil, nil })
	return err
}

// Any reports, on every rank, whether some rank has passed true.
func Any(g Group, mine bool) (bool, error) {
	return Reduce(g, mine, func(lower, higher bool) bool { return lower || higher })
}

// Gather gives rank 0 the message of each rank, in the order of ranks, and the others
// nil. Its cost on rank 0 grows with the job, so it is for what is done once.
func Gather(g Group, mine []byte) ([][]byte, error) {
	framed := append(binary.AppendUvarint(nil, uint64(len(mine))), mine...)
	all, err := mergeUp(g, framed, func(lower, higher []byte) ([]byte, error) { return append(lower, higher...), nil })
	if err != nil || g.Rank() > 0 {
		return nil, err
	}
	var messages [][]byte
	for len(all) > 0 {
		length, start := binary.Uvarint(all)
		if start <= 0 || length > uint64(len(all)-start) {
			return nil, ErrDamaged
		}
		end := start + int(length)
		messages = append(messages, all[start:end:end])
		all = all[end:]
	}
	if len(messages) != g.Size() {
		return nil, ErrDamaged
	}
	return messages, nil
}

// Reduce gives every rank the values of all ranks, merged in the order of ranks. The
// merge must be associative, and need not commute. T must hold no pointer.
func Reduce[T any](g Group, mine T, merge func(lower, higher T) T) (T, error) {
	if g.Size() == 1 {
		return mine, nil
	}
	total, err := Combine(g, cast.Bytes([]T{mine}), onMessages(merge))
	if err != nil {
		return mine, err
	}
	return decode[T](total)
}

// Scan is [Reduce] that also gives each rank the merged values of the ranks below
// it. For rank 0 that is the zero value.
func Scan[T any](g Group, mine T, merge func(lower, higher T) T) (before, total T, err error) {
	lower, all, err := Prefix(g, cast.Bytes([]T{mine}), onMessages(merge))
	if err == nil && g.Rank() > 0 {
		before, err = decode[T](lower)
	}
	if err != nil {
		return before, total, err
	}
	total, err = decode[T](all)
	return before, total, err
}

// onMessages returns the merge of messages that each hold one value.
func onMessages[T any](merge func(lower, higher T) T) Merge {
	return func(lower, higher []byte) ([]byte, error) {
		first, err := decode[T](lower)
		if err != nil {
			return nil, err
		}
		second, err := decode[T](higher)
		if err != nil {
			return nil, err
		}
		return cast.Bytes([]T{merge(first, second)}), nil
	}
}

// decode returns the one value that a message holds.
func decode[T any](message []byte) (T, error) {
	value := make([]T, 1)
	if len(message) != cast.Size[T]() {
		return value[0], ErrDamaged
	}
	copy(cast.Bytes(value), message)
	return value[0], nil
}
