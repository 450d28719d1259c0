package sweep

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/hpcbench/hpcbench/bench"
)

const (
	// mostListed is the most combinations of a selection whose cases are held in memory.
	mostListed = 1_000_000
	// batchSize is how many cases of a larger selection are made at a time.
	batchSize = 20_000
)

// Selected is the outcome of a selection.
type Selected struct {
	// Named holds the targets that the user asked for, which may not be absent.
	Named map[*Target]bool
	// Sized reports whether the user, not a preset, chose how large the cases are.
	Sized bool
	// OwnRanks reports whether the user chose the ranks of the cases.
	OwnRanks bool
	// Notes say what the user named, and the selection has no case of.
	Notes []string

	plan     *plan
	streamed bool
	// listed holds all the plan's cases, unless the selection is streamed.
	listed []Item
	// filters must each want a case, which they get with its index among all the plan's.
	filters []func(index int, item Item) bool
	// targets holds those of the cases that the filters leave, once they are known.
	targets map[*Target]bool
	err     atomic.Pointer[error]
}

// Streamed reports whether the cases are too many to hold. They are then made
// anew for each pass over them.
func (s *Selected) Streamed() bool { return s.streamed }

// Preset returns the one that was selected.
func (s *Selected) Preset() bench.Preset { return s.plan.Preset }

// Err returns the error of a malformed sweep that has ended a pass over streamed cases.
func (s *Selected) Err() error {
	if err := s.err.Load(); err != nil {
		return *err
	}
	return nil
}

// unfiltered yields all the plan's cases, each with its index.
func (s *Selected) unfiltered(yield func(int, Item) bool) {
	if s.listed != nil {
		slices.All(s.listed)(yield)
		return
	}
	index := 0
	for item, err := range s.plan.items {
		if err != nil {
			s.err.Store(&err)
			return
		}
		if !yield(index, item) {
			return
		}
		index++
	}
}

// list makes the cases once and for all.
func (s *Selected) list() error {
	s.listed = slices.Collect(s.All())
	return s.Err()
}

func (s *Selected) filter(wanted func(index int, item Item) bool) {
	s.filters = append(s.filters, wanted)
	s.targets = nil
}

func (s *Selected) wants(index int, item Item) bool {
	for _, filter := range s.filters {
		if !filter(index, item) {
			return false
		}
	}
	return true
}

// All yields the cases. Several goroutines may do so at once.
func (s *Selected) All() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for index, item := range s.unfiltered {
			if s.wants(index, item) && !yield(item) {
				return
			}
		}
	}
}

// Batches yields the cases in batches that are small enough to hold: one, unless
// the selection is streamed.
func (s *Selected) Batches() iter.Seq[[]Item] {
	return func(yield func([]Item) bool) {
		var batch []Item
		for item := range s.All() {
			batch = append(batch, item)
			if !s.Streamed() || len(batch) < batchSize {
				continue
			}
			if !yield(batch) {
				return
			}
			batch = nil
		}
		if batch != nil {
			yield(batch)
		}
	}
}

// Contains reports whether some case is wanted.
func (s *Selected) Contains(wanted func(Item) bool) bool {
	for item := range s.All() {
		if wanted(item) {
			return true
		}
	}
	return false
}

// Targets returns those that have a case.
func (s *Selected) Targets() map[*Target]bool {
	if s.targets == nil {
		s.targets = s.findTargets()
	}
	return s.targets
}

func (s *Selected) findTargets() map[*Target]bool {
	used := map[*Target]bool{}
	if s.filters != nil || !s.Streamed() {
		for item := range s.All() {
			used[item.Target] = true
		}
		return used
	}
	tried := map[*Target]bool{}
	for _, source := range s.plan.sources {
		target := source.binding.Target
		if !tried[target] && s.plan.hasCase(func(b *Binding) bool { return b.Target == target }) {
			used[target] = true
		}
		tried[target] = true
	}
	return used
}

// Keep narrows the cases to those that are wanted. A target that is left without a
// case may be absent.
func (s *Selected) Keep(wanted func(Item) bool) {
	s.filter(func(_ int, item Item) bool { return wanted(item) })
	used := s.Targets()
	for t := range s.Named {
		s.Named[t] = s.Named[t] && used[t]
	}
}
