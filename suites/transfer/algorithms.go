package transfer

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
)

// describeCollective returns the call of a case, for the choice of an algorithm.
func describeCollective(c bench.Case) bench.Collective {
	p := parse(c)
	if p.call.family() != collectiveFamily || p.ranks < 2 {
		return bench.Collective{}
	}
	call := bench.NewCollective(string(p.call), p.mode == blocking, c.Placement())
	call.Meets[bench.InPlace] = p.inPlace
	call.Meets[bench.OutOfPlace] = !p.inPlace
	call.Meets[bench.ElementPerRank] = p.view.Count >= p.ranks
	call.Meets[bench.EqualParts] = p.parts == evenParts
	call.Meets[bench.OrderedParts] = p.parts != raggedParts
	return call
}

// addAlgorithms takes every algorithm of every collective through what such algorithms get
// wrong: ranks that are no power of two, a root other than 0, a size that the ranks do not
// divide, several segments, a call in place, and a type whose extent is not its size.
func (l *list) addAlgorithms(p bench.Preset, m bench.Machine, r *rand.Rand) {
	const each = "mode=blocking,nonblocking/algorithm=all"
	for _, placement := range m.ForcedPlacements(p) {
		root := 1 + r.IntN(placement.Ranks-1)
		long := 20000 + r.IntN(50000)
		l.add("call=barrier/n=0/root=%d/%s/%s", root, each, placement)
		l.add("call=bcast/n=1,%d/root=%d/%s/%s", 8*long, root, each, placement)
		l.add("call=gather,scatter/n=%d/root=%d/%s/%s", long, root, each, placement)
		l.add("call=allgather,alltoall/n=%d/%s/%s", long, each, placement)
		l.add("call=%s/n=300/parts=ragged/%s/%s", varyingCalls, each, placement)
		l.add("call=%s/n=11/layout=%s/place=in/%s/%s", movingCalls, paddedLayout, each, placement)
		l.add("call=%s/n=11/layout=%s/%s/%s", movingCalls, shiftedLayout, each, placement)
		if p == bench.Full {
			l.add("call=%s/n=0,1,5,4097/place=out,in/%s/%s", movingCalls, each, placement)
		}
	}
}
