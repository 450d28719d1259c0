package transfer

import "github.com/hpcbench/hpcbench/bench"

// A list gathers the sweeps of a preset.
type list []bench.Sweep

func (l *list) add(format string, args ...any) { *l = append(*l, bench.Sweepf(format, args...)) }

// mostDenseRanks is the most ranks of a preset's case whose messages number P², or all go to one rank.
const mostDenseRanks = 1024

// timed lists the cases of hpcbench run.
func timed(p bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	var l list
	l.addTimedOnDevices(p, m)
	if p == bench.Quick {
		l.add("call=pingpong/n=8")
		l.add("call=stream/n=4K")
		l.add("call=barrier/n=0")
		return l
	}
	for _, placement := range m.Placements() {
		if p == bench.Full {
			l.addCurves(m, placement)
		}
		if placement.Ranks == 2 {
			l.addLink(m, placement)
		}
		l.add("call=pingpong,messagerate/n=8/%s", placement)
		l.add("call=stream,bcast/n=64K/%s", placement)
		l.add("call=barrier/n=0/%s", placement)
		l.add("call=alltoall/n=8/%s", placement)
		l.add("call=alltoall/n=%d/%s", shareOf(4<<20, 64<<10, placement), placement)
	}
	return l
}

// addLink adds what describes the way between two ranks.
func (l *list) addLink(m bench.Machine, placement bench.Placement) {
	l.add("call=pingpong/n=8,%s/%s", curve(m, 8<<10, 16, 4), placement)
	l.add("call=stream/n=1M/%s", placement)
	l.add("call=put/n=8/%s", placement)
	l.add("call=alltoall/n=64K/mode=nonblocking,overlapped/%s", placement)
}

// addCurves adds every call in every form, over the sizes that the ranks have room for.
func (l *list) addCurves(m bench.Machine, placement bench.Placement) {
	const bufferBytes = 64 << 20
	l.add("call=pingpong/n=0,1..4M/%s", placement)
	l.add("call=stream,bistream/n=1..%d/%s", bufferBytes/window, placement)
	l.add("call=pingpong,stream/n=8,64K/mode=persistent/%s", placement)
	l.add("call=messagerate/n=1..256/%s", placement)
	l.add("call=barrier/n=0/mode=%s/%s", allModes, placement)
	l.add("call=bcast/n=%s/mode=%s/%s", sizesUpTo(4<<20), allModes, placement)
	calls := "gather,scatter,allgather,alltoall"
	if placement.Ranks <= mostDenseRanks {
		calls += "," + varyingCalls
	}
	l.add("call=%s/n=%s/mode=%s/%s", calls, sizesUpTo(shareOf(bufferBytes, 1<<20, placement)), allModes, placement)
	if placement.Ranks == 2 {
		l.add("call=bcast,allgather,alltoall/n=%s/%s", curve(m, 4<<20, 2, 12), placement)
		l.add("call=%s/n=%s/sync=flush,lock,fence/flavor=allocate,create/%s", oneSidedCalls, sizesUpTo(4<<20), placement)
		l.add("call=put,get/n=%s/pending=%d/%s", sizesUpTo(bufferBytes/window), window, placement)
	}
}

// curve lists the sizes up to one that is out of every cache, for a case with some buffers of
// that size on a host. It stops where a count would no longer fit a C int.
func curve(m bench.Machine, first, step, buffers int) string {
	var sizes []int
	for _, n := range m.Curve(first, step, func(n int) int { return buffers * n }) {
		if !exceedsInt(float64(n)) {
			sizes = append(sizes, n)
		}
	}
	return bench.List(sizes)
}

// sizesUpTo lists 8, 32, 128 and so on.
func sizesUpTo(most int) string {
	sizes := []int{8}
	for n := 32; n <= most; n *= 4 {
		sizes = append(sizes, n)
	}
	return bench.List(sizes)
}

// shareOf returns the greatest power of two, from 8 to most, of which a buffer of some bytes has one for each rank.
func shareOf(bufferBytes, most int, placement bench.Placement) int {
	n := most
	for n > 8 && n*placement.Ranks > bufferBytes {
		n /= 2
	}
	return n
}
