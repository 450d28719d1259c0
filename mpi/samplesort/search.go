package samplesort

import (
	"math/bits"
	"slices"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/mpi"
)

// A cut is a place between two keys of the sorted whole. The keys before it on this
// rank are at the front of its list.
type cut struct {
	local  int // the index in this rank's list
	global int // the place among the keys of all ranks
}

// An interval is the keys between two cuts. It is open while it holds targets, the
// places at which cuts are still wanted.
type interval struct {
	from, to    cut
	least, most uint64 // inclusive bounds on the ordinals of its keys
	first, last int    // it holds targets[first:last]

	// These belong to one round.
	before  int      // its keys on lower ranks
	samples []uint64 // a part of search.samples
	pivots  []uint64 // a part of search.pivots, in ascending order
}

func (v *interval) length() int { return v.to.global - v.from.global }

// A search finds the cuts between the groups of a level, and partitions this rank's list
// at them. All ranks have the same intervals, but for their local indices. The slices are
// kept from call to call.
type search[K, V algos.Key] struct {
	level     *level
	threads   algos.Threads
	list      list[K, V]
	tolerance int
	round     int

	targets []int // where each group's keys should start
	cuts    []cut // one for each target, and then the end

	open, next []interval
	samples    []uint64
	pivots     []uint64
	ends       []int // for each pivot, the index after this rank's keys below it
	counts     []int // the buffer of a reduction
}

const (
	// A round samples one key in sampleStride, within these limits.
	sampleStride       = 256
	mostSamples        = 4096
	leastSamplesPerCut = 32
	// sampledRounds is far more than any input needs that was not built against the sample.
	// Later rounds halve the bounds instead, which ends within one round for each bit.
	sampledRounds = 64
)

// findCuts returns the cut before each group of a level, and the cut after the last. The
// keys of the level's ranks have the places from start up to end.
func (s *search[K, V]) findCuts(l *level, t algos.Threads, keys list[K, V], all shares, start, end int) ([]cut, error) {
	s.level = l
	s.threads = t
	s.list = keys
	s.tolerance = all.tolerance()
	defer func() { s.list = list[K, V]{} }() // so as not to keep the caller's memory alive

	s.targets = resized(s.targets, l.groups)
	for group := range s.targets {
		s.targets[group] = all.start(l.firstRank + l.groupStart(group))
	}
	whole := interval{from: cut{0, start}, to: cut{len(keys.keys), end}, most: greatestOrdinal[K](), first: 1, last: l.groups}
	s.cuts = resized(s.cuts, l.groups+1)
	s.cuts[0] = whole.from
	s.cuts[l.groups] = whole.to

	s.next = s.next[:0]
	s.settle(whole)
	for s.round = 0; len(s.next) > 0; s.round++ {
		s.open, s.next = s.next, s.open[:0]
		if err := s.refine(); err != nil {
			return nil, err
		}
	}
	return s.cuts, nil
}

// settle puts a cut at an end of the interval for each target that is near enough to that
// end. If targets remain, it keeps the interval open for the next round.
func (s *search[K, V]) settle(v interval) {
	for v.first < v.last && s.targets[v.first]-v.from.global <= s.tolerance {
		s.cuts[v.first] = v.from
		v.first++
	}
	for v.first < v.last && v.to.global-s.targets[v.last-1] <= s.tolerance {
		v.last--
		s.cuts[v.last] = v.to
	}
	if v.first < v.last {
		s.next = append(s.next, v)
	}
}

// refine is one round. It divides each open interval into smaller ones.
func (s *search[K, V]) refine() error {
	if err := s.locate(); err != nil {
		return err
	}
	s.cutEqualKeys()
	if len(s.open) == 0 {
		return nil
	}
	if err := s.sample(); err != nil {
		return err
	}
	s.choosePivots()
	return s.divide()
}

// locate tells each open interval how many of its keys the lower ranks hold.
func (s *search[K, V]) locate() error {
	s.counts = s.counts[:0]
	for _, v := range s.open {
		s.counts = append(s.counts, v.to.local-v.from.local)
	}
	err := s.level.sumOverLowerRanks(s.counts)
	for i := range s.open {
		s.open[i].before = s.counts[i]
	}
	return err
}

// cutEqualKeys closes the intervals whose keys are all equal. Such keys count in the
// order of ranks, and then of indices, so each target is met exactly.
func (s *search[K, V]) cutEqualKeys() {
	allEqual := func(v interval) bool { return v.least == v.most }
	for _, v := range s.open {
		for i := v.first; i < v.last && allEqual(v); i++ {
			index := v.from.local + s.targets[i] - v.from.global - v.before
			s.cuts[i] = cut{local: min(max(index, v.from.local), v.to.local), global: s.targets[i]}
		}
	}
	s.open = slices.DeleteFunc(s.open, allEqual)
}

// sample gives every rank the same sample of each open interval. Each sampled key is
// written by the one rank that holds it, so a sum over the ranks collects them all.
func (s *search[K, V]) sample() error {
	keys, targets := 0, 0
	for _, v := range s.open {
		keys += v.length()
		targets += v.last - v.first
	}
	perTarget := max(min(keys/sampleStride, mostSamples)/targets, leastSamplesPerCut)
	s.samples = resized(s.samples, perTarget*targets)
	clear(s.samples)
	used := 0
	for i := range s.open {
		v := &s.open[i]
		count := min(perTarget*(v.last-v.first), v.length())
		v.samples = s.samples[used : used+count]
		used += count
		s.sampleInterval(v)
	}
	return s.level.comm.Allreduce(mpi.InPlace, mpi.Slice(s.samples[:used]), mpi.Sum)
}

// sampleInterval writes the samples that this rank holds. The interval's keys, in the
// order of ranks, form one stratum for each sample. The place within a stratum is hashed,
// so that the sample cannot fall in step with a pattern.
func (s *search[K, V]) sampleInterval(v *interval) {
	strata := shares{v.length(), len(v.samples)}
	start := 0
	for i := range v.samples {
		end := strata.start(i + 1)
		offset, _ := bits.Mul64(hash(s.round, i), uint64(end-start))
		index := v.from.local + start + int(offset) - v.before
		if v.from.local <= index && index < v.to.local {
			v.samples[i] = s.list.ordinal(index)
		}
		start = end
	}
}

// hash returns a word that looks random, and is the same on every rank.
func hash(round, i int) uint64 {
	const golden = 0x9e3779b97f4a7c15
	x := (uint64(round)<<32 + uint64(i) + 1) * golden
	return (x ^ x>>32) * golden
}

// choosePivots takes for each target the sample that has the same place in its interval.
// A pivot lies above the interval's least ordinal, so that the bounds of all pieces
// shrink. Many equal keys thus end up in an interval whose bounds meet.
func (s *search[K, V]) choosePivots() {
	s.pivots = slices.Grow(s.pivots[:0], len(s.targets)) // so that the intervals' parts of it stay valid
	for i := range s.open {
		v := &s.open[i]
		algos.Sort(1, v.samples)
		strata := shares{v.length(), len(v.samples)}
		start := len(s.pivots)
		for _, target := range s.targets[v.first:v.last] {
			pivot := v.samples[strata.owner(target-v.from.global)]
			if s.round >= sampledRounds {
				pivot = v.most - (v.most-v.least)/2
			}
			s.pivots = append(s.pivots, min(max(pivot, v.least+1), v.most))
		}
		v.pivots = slices.Compact(s.pivots[start:])
		s.pivots = s.pivots[:start+len(v.pivots)]
	}
}

// divide partitions each open interval at its pivots, and settles the pieces.
func (s *search[K, V]) divide() error {
	s.ends = resized(s.ends, len(s.pivots))
	s.counts = s.counts[:0]
	for _, v := range s.open {
		ends := s.ends[len(s.counts):][:len(v.pivots)]
		s.partition(v.from.local, v.to.local, v.pivots, ends)
		for _, end := range ends {
			s.counts = append(s.counts, end-v.from.local)
		}
	}
	if err := s.level.comm.Allreduce(mpi.InPlace, mpi.Slice(s.counts), mpi.Sum); err != nil {
		return err
	}

	next := 0 // the index of a pivot among those of all intervals
	for _, v := range s.open {
		start := v.from.global
		for _, pivot := range v.pivots {
			at := cut{local: s.ends[next], global: start + s.counts[next]}
			if at.global < v.from.global || at.global > v.to.global {
				return errImpossible
			}
			var below interval
			below, v = s.split(v, pivot, at)
			s.settle(below)
			next++
		}
		s.settle(v)
	}
	return nil
}

// partition divides a range of the list at each of the pivots, the middle one first. It
// sets ends[i] to the index after the keys below pivots[i].
func (s *search[K, V]) partition(lo, hi int, pivots []uint64, ends []int) {
	if len(pivots) == 0 {
		return
	}
	middle := len(pivots) / 2
	end := s.list.partition(s.threads, lo, hi, pivots[middle])
	ends[middle] = end
	s.partition(lo, end, pivots[:middle], ends[:middle])
	s.partition(end, hi, pivots[middle+1:], ends[middle+1:])
}

// split returns the two sides of an interval at the cut of a pivot, each with its targets.
func (s *search[K, V]) split(v interval, pivot uint64, at cut) (below, above interval) {
	targetsBelow, _ := slices.BinarySearch(s.targets[v.first:v.last], at.global)
	middle := v.first + targetsBelow
	below = interval{from: v.from, to: at, least: v.least, most: pivot - 1, first: v.first, last: middle}
	above = interval{from: at, to: v.to, least: pivot, most: v.most, first: middle, last: v.last}
	return below, above
}
