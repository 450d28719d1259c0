package samplesort

import (
	"errors"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/mpi"
)

// Both exchanges send the keys between cuts[g] and cuts[g+1] to group g. The keys
// arrive in the order of their ranks, and of their indices there, so pairs stay stable.

// exchangeCollectively is for a level whose groups are single ranks, and whose counts fit a C int.
func exchangeCollectively[K, V algos.Key](l *level, dst *list[K, V], src list[K, V], cuts []cut) error {
	l.outgoing = resized(l.outgoing, l.groups)
	l.incoming = resized(l.incoming, l.groups)
	for rank := range l.outgoing {
		l.outgoing[rank] = cuts[rank+1].local - cuts[rank].local
	}
	clear(l.incoming) // The last call's counts would hide an exchange that writes nothing.
	if err := l.comm.Alltoall(mpi.Slice(l.outgoing), mpi.Slice(l.incoming)); err != nil {
		return err
	}
	dst.resize(cuts[l.myGroup+1].global - cuts[l.myGroup].global)
	if algos.Fold(1, l.incoming, algos.Sum[int]{}) != len(dst.keys) {
		return errImpossible
	}
	outgoing := mpi.Parts{Counts: l.outgoing}
	incoming := mpi.Parts{Counts: l.incoming}
	if err := l.comm.Alltoallv(mpi.Slice(src.keys), outgoing, mpi.Slice(dst.keys), incoming); err != nil {
		return err
	}
	if !src.paired {
		return nil
	}
	return l.comm.Alltoallv(mpi.Slice(src.values), outgoing, mpi.Slice(dst.values), incoming)
}

// The tags of a header, and of the keys and values that it announces.
const (
	headerTag = iota
	keysTag
	valuesTag
)

// A header tells a rank where the keys of the next message belong in its list.
type header struct{ offset, count int }

// An exchange is the messages that a rank has started.
type exchange[K, V algos.Key] struct {
	comm     *mpi.Comm
	requests []*mpi.Request
}

// exchangeByMessages spreads each group's keys evenly over its ranks. With keys that are
// evenly spread already, a rank sends to one or two ranks of each group. No message has
// more than mostCount elements, so a list may have any length.
func exchangeByMessages[K, V algos.Key](l *level, dst *list[K, V], src list[K, V], cuts []cut, mostCount int) error {
	if err := l.makePrivate(); err != nil {
		return err
	}
	// The keys of a group count in the order of the ranks that send them.
	places := make([]int, l.groups)
	for group := range places {
		places[group] = cuts[group+1].local - cuts[group].local
	}
	if err := l.sumOverLowerRanks(places); err != nil {
		return err
	}
	sharesOf := func(group int) shares {
		return shares{keys: cuts[group+1].global - cuts[group].global, ranks: l.groupStart(group+1) - l.groupStart(group)}
	}

	e := exchange[K, V]{comm: l.comm}
	for step := range l.groups {
		group := (l.myGroup + step) % l.groups // Different groups start with different receivers.
		receivers := sharesOf(group)
		place := places[group]
		lo, hi := cuts[group].local, cuts[group+1].local
		if place < 0 || place+hi-lo > receivers.keys {
			return errImpossible
		}
		for lo < hi {
			receiver := receivers.owner(place)
			count := min(hi-lo, receivers.start(receiver+1)-place, mostCount)
			h := header{offset: place - receivers.start(receiver), count: count}
			if err := e.send(l.groupStart(group)+receiver, h, src, lo); err != nil {
				return err
			}
			lo += count
			place += count
		}
	}

	mine := sharesOf(l.myGroup)
	me := l.comm.Rank() - l.groupStart(l.myGroup)
	dst.resize(mine.start(me+1) - mine.start(me))
	if err := e.receiveAll(*dst); err != nil {
		return err
	}
	return mpi.WaitAll(e.requests...)
}

// keep remembers a request, unless it failed to start.
func (e *exchange[K, V]) keep(request *mpi.Request, err error) error {
	if err == nil {
		e.requests = append(e.requests, request)
	}
	return err
}

// send starts a header, and the elements of src from index lo on that it announces.
func (e *exchange[K, V]) send(to int, h header, src list[K, V], lo int) error {
	hi := lo + h.count
	err := errors.Join(
		e.keep(e.comm.Isend(mpi.Bytes([]header{h}), to, headerTag)),
		e.keep(e.comm.Isend(mpi.Slice(src.keys[lo:hi]), to, keysTag)))
	if err != nil || !src.paired {
		return err
	}
	return e.keep(e.comm.Isend(mpi.Slice(src.values[lo:hi]), to, valuesTag))
}

// receiveAll takes headers from any rank, and starts a receive for each, until they have
// announced all of dst. The messages of one rank with one tag arrive in order, so each
// receive meets the message of its own header.
func (e *exchange[K, V]) receiveAll(dst list[K, V]) error {
	for missing := len(dst.keys); missing > 0; {
		headers := make([]header, 1)
		status, err := e.comm.Recv(mpi.Bytes(headers), mpi.AnySource, headerTag)
		if err != nil {
			return err
		}
		lo, hi := headers[0].offset, headers[0].offset+headers[0].count
		if lo < 0 || hi <= lo || hi > len(dst.keys) {
			return errImpossible
		}
		err = e.keep(e.comm.Irecv(mpi.Slice(dst.keys[lo:hi]), status.Source(), keysTag))
		if err == nil && dst.paired {
			err = e.keep(e.comm.Irecv(mpi.Slice(dst.values[lo:hi]), status.Source(), valuesTag))
		}
		if err != nil {
			return err
		}
		missing -= hi - lo
	}
	return nil
}
