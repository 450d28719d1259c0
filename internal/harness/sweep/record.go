package sweep

import (
	"errors"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
)

// A Record says in few bytes which cases a check set out to run, so that another
// can go on with those that it did not reach.
type Record struct {
	Suites   []string      `json:"suites,omitempty"`
	Impls    []string      `json:"impls,omitempty"`
	Preset   bench.Preset  `json:"preset"`
	Machine  bench.Machine `json:"machine"`
	Seed     uint64        `json:"seed"`
	Settings []Setting     `json:"set,omitempty"`
	Names    []string      `json:"cases,omitempty"`
	// Digest is a hash of the selection's sweeps. It is missing if Count is.
	Digest string `json:"digest,omitempty"`
	// Present holds the labels of the libraries that the check found.
	Present []string `json:"present"`
	// Ranges are the half-open ranges of the selection's cases that an earlier check
	// had left. Without them all cases were to run.
	Ranges [][2]int `json:"ranges,omitempty"`
	// Count is how many cases were to run, or 0 if they were too many to count first.
	Count int `json:"count,omitempty"`
}

// Record returns the record of a check of the selected cases on the libraries
// that are present, which are given by their labels.
func (s *Selected) Record(present []string) *Record {
	from := s.plan.Selection
	r := &Record{
		Suites: from.Suites, Impls: from.Impls, Preset: from.Preset, Machine: from.Machine, Seed: from.Seed,
		Settings: from.Settings, Names: from.Names, Present: present,
	}
	if s.Streamed() && s.filters == nil {
		return r
	}
	r.Digest = s.plan.digest()
	for index, item := range s.unfiltered {
		if !s.wants(index, item) || !slices.Contains(present, item.Impl()) {
			continue
		}
		r.Count++
		if s.filters != nil {
			r.include(index)
		}
	}
	return r
}

// include adds an index, which is above all others, to the ranges.
func (r *Record) include(index int) {
	last := len(r.Ranges) - 1
	if last >= 0 && r.Ranges[last][1] == index {
		r.Ranges[last][1]++
	} else {
		r.Ranges = append(r.Ranges, [2]int{index, index + 1})
	}
}

// includes reports whether the case at an index was to run.
func (r *Record) includes(index int, item Item) bool {
	_, inRange := slices.BinarySearchFunc(r.Ranges, index, func(span [2]int, index int) int {
		switch {
		case span[1] <= index:
			return -1
		case span[0] > index:
			return 1
		}
		return 0
	})
	return (r.Ranges == nil || inRange) && slices.Contains(r.Present, item.Impl())
}

// Selection returns the one that the record was made from.
func (r *Record) Selection() Selection {
	s := Selection{Suites: r.Suites, Impls: r.Impls, Preset: r.Preset, Machine: r.Machine, Check: true, Seed: r.Seed, Settings: r.Settings, Names: r.Names}
	s.Origins = map[string]string{}
	for _, name := range r.Names {
		s.Origins[name] = "the selection of the earlier check"
	}
	return s
}

// KeepRecorded narrows the cases to those that a check was to run. They must be
// the cases of the record's own selection.
func (s *Selected) KeepRecorded(r *Record) error {
	if r.Count > 0 && s.plan.digest() != r.Digest {
		return errors.New("its selection now gives other cases; use the same hpcbench, in the same kind of job, with the same labels of libraries")
	}
	end := 0
	for _, span := range r.Ranges {
		if span[0] < end || span[0] > span[1] {
			return errors.New("its selection is damaged")
		}
		end = span[1]
	}
	s.filter(r.includes)
	return nil
}
