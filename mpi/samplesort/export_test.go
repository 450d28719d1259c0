package samplesort

// SetLimits lowers the groups of a level and the count of a call, so that a small job
// takes the paths of a large one. It must come before the first sort.
func (s *Sorter[K, V]) SetLimits(groups, count int) { s.limits = limits{groups, count} }

// Rounds returns the rounds of refinement at the last level of the last sort.
func (s *Sorter[K, V]) Rounds() int { return s.search.round }
