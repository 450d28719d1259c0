package transfer

import (
	"errors"

	"github.com/hpcbench/hpcbench/bench"
)

// validateMemory refuses on a GPU what a library with CUDA support does not promise there.
func (p params) validateMemory() error {
	family := p.call.family()
	switch {
	case !p.onDevice:
		return nil
	case p.call == barrier:
		return errors.New("a barrier has no data, so it takes no memory")
	case family == oneSidedFamily || family == collectiveFamily && p.mode != blocking:
		return errors.New("memory=device takes messages and blocking collectives, since Open MPI supports no more on every transport")
	}
	return nil
}

func (l *list) addTimedOnDevices(p bench.Preset, m bench.Machine) {
	for _, placement := range m.DeviceMemoryPlacements() {
		l.add("call=pingpong/n=8/memory=device/%s", placement)
		if p == bench.Quick {
			continue
		}
		l.add("call=stream/n=1M/memory=device/%s", placement)
		l.add("call=alltoall/n=%d/memory=device/%s", shareOf(16<<20, 1<<20, placement), placement)
		if p == bench.Full {
			l.add("call=pingpong,bcast/n=%s/memory=device/%s", sizesUpTo(64<<20), placement)
			l.add("call=stream,bistream/n=%s/memory=device/%s", sizesUpTo(1<<20), placement)
		}
	}
}

// addCheckedOnDevices has sizes for a library's three ways: in the header, through
// the host in pieces, and from one GPU straight to the other.
func (l *list) addCheckedOnDevices(p bench.Preset, m bench.Machine) {
	for _, placement := range m.DeviceMemoryPlacements() {
		l.add("call=pingpong,stream,%s/n=1000/memory=device/%s", regularCalls, placement)
		l.add("call=pingpong,alltoall/n=10/layout=%s/memory=device/%s", gappedLayout, placement)
		if p == bench.Quick {
			continue
		}
		l.add("call=pingpong,bistream/n=0,1,4097,65537/mode=%s/repeat=2/memory=device/%s", threeModes, placement)
		l.add("call=pingpong,bcast/n=1048583,%d/align=line,element/memory=device/%s", bench.Pick(p, 0, 8<<20, 256<<20)+9, placement)
		if placement.Ranks <= mostDenseRanks {
			l.add("call=%s/n=1,%d/place=out,in/repeat=2/memory=device/%s", movingCalls, shareOf(16<<20, 256<<10, placement)+3, placement)
			l.add("call=%s/n=100/parts=ragged/memory=device/%s", varyingCalls, placement)
			l.add("call=pingpong,bcast,allgather,alltoall/n=33/layout=%s,%s/types=same,mixed/memory=device/%s", gappedLayout, paddedLayout, placement)
		}
	}
}
