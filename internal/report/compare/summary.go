package compare

import (
	"cmp"
	"slices"
)

// A pair is two timed cases that may be held against each other.
type pair struct{ base, other *entry }

// pairs matches each of some entries with the base that has the same key.
func pairs(bases, others []*entry, key func(*entry) string) []pair {
	index := make(map[string]*entry, len(bases))
	for _, e := range bases {
		index[key(e)] = e
	}
	var matched []pair
	for _, e := range others {
		if base := index[key(e)]; base != nil {
			matched = append(matched, pair{base, e})
		}
	}
	return matched
}

func problemOf(e *entry) string { return e.problem().String() }

func meanSpeedup(matched []pair) float64 {
	return geomean(matched, func(p pair) float64 { return speedup(p.base, p.other) })
}

// A contender is one implementation of a primitive on a machine.
type contender struct {
	impl   string
	peak   *entry
	losses int

	// Against the closest rival, if it shares a problem with any:
	rival  string
	lead   float64
	shared int
}

// mostContenders bounds the work of holding each against every other.
const mostContenders = 32

// winner returns the best implementation among the timed entries of one suite.
// Two are held against each other on the problems that both ran, by the
// geometric mean. The fewest losses win, and then the highest rate. MPI jobs
// and the oracle take part only if there are not two others.
func winner(entries []*entry) *contender {
	impls := timedBy(entries, solverOf)
	var field []*contender
	for _, impl := range impls.keys {
		field = append(field, &contender{impl: impl, peak: peakOf(impls.values[impl])})
	}
	if major := slices.DeleteFunc(slices.Clone(field), func(c *contender) bool { return c.peak.standing() > library }); len(major) >= 2 {
		field = major
	}
	slices.SortStableFunc(field, func(a, b *contender) int { return cmp.Compare(b.peak.rate.Center, a.peak.rate.Center) })
	field = field[:min(len(field), mostContenders)]
	for i, a := range field {
		for _, b := range field[:i] {
			if matched := pairs(impls.values[b.impl], impls.values[a.impl], problemOf); matched != nil {
				lead := meanSpeedup(matched)
				a.meet(b, lead, len(matched))
				b.meet(a, 1/lead, len(matched))
			}
		}
	}
	return slices.MinFunc(field, func(a, b *contender) int { return a.losses - b.losses })
}

// peakOf returns the highest rate among the cases that spell the fewest axes,
// so that a sort does not stand on input that is sorted already.
func peakOf(entries []*entry) *entry {
	return slices.MaxFunc(entries, func(a, b *entry) int {
		return cmp.Or(len(b.name)-len(a.name), cmp.Compare(a.rate.Center, b.rate.Center))
	})
}

func (c *contender) meet(rival *contender, lead float64, shared int) {
	if lead < 1 {
		c.losses++
	}
	if c.rival == "" || lead < c.lead {
		c.rival, c.lead, c.shared = rival.impl, lead, shared
	}
}
