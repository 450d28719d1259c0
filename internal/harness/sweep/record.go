package sweep

import (
	"errors"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/hpcbench/hpcbench/bench"
)

// A Record says in few bytes which cases a check set out to run, so that another
// can go on with those that it did not reach.
type Record struct {
	Suites   []string     `json:"suites,omitempty"`
	Impls    []string     `json:"impls,omitempty"`
	Preset   bench.Preset `json:"preset"`
	Seed     uint64       `json:"seed"`
	Settings []Setting    `json:"set,omitempty"`
	Names    []string     `json:"cases,omitempty"`
	// Digest is a hash of the names of all the selection's cases, in their order.
	Digest string `json:"digest"`
	// Ranges are the half-open ranges of those cases that were to run. They leave
	// out absent libraries, and what an earlier check had passed.
	Ranges [][2]int `json:"ranges"`
}

// Count returns how many cases were to run.
func (r *Record) Count() (cases int) {
	for _, span := range r.Ranges {
		cases += span[1] - span[0]
	}
	return cases
}

// Record returns the record of a check that is to run some of the selected cases.
func (s *Selected) Record(running map[string]bool) *Record {
	from := s.selection
	r := &Record{Suites: from.Suites, Impls: from.Impls, Preset: from.Preset, Seed: from.Seed, Settings: from.Settings, Names: from.Names}
	names := s.names()
	r.Digest = digest(names)
	for i, name := range names {
		if !running[name] {
			continue
		}
		if last := len(r.Ranges) - 1; last >= 0 && r.Ranges[last][1] == i {
			r.Ranges[last][1]++
		} else {
			r.Ranges = append(r.Ranges, [2]int{i, i + 1})
		}
	}
	return r
}

// names returns those of all the selection's cases, before any [Selected.Keep].
func (s *Selected) names() []string {
	names := make([]string, len(s.all))
	for i, item := range s.all {
		names[i] = item.Name()
	}
	return names
}

func digest(names []string) string {
	hash := xxhash.New()
	for _, name := range names {
		_, _ = hash.WriteString(name + "\n") // a hash takes all
	}
	return strconv.FormatUint(hash.Sum64(), 16)
}

// Keep narrows the cases to those that are wanted.
func (s *Selected) Keep(wanted func(Item) bool) {
	s.Items = slices.DeleteFunc(slices.Clone(s.Items), func(item Item) bool { return !wanted(item) })
	used := map[*Target]bool{}
	for _, item := range s.Items {
		used[item.Target] = true
	}
	for t := range s.Named {
		s.Named[t] = s.Named[t] && used[t]
	}
}

// Selection returns the one that the record was made from.
func (r *Record) Selection() Selection {
	s := Selection{Suites: r.Suites, Impls: r.Impls, Preset: r.Preset, Check: true, Seed: r.Seed, Settings: r.Settings, Names: r.Names}
	s.Origins = map[string]string{}
	for _, name := range r.Names {
		s.Origins[name] = "the selection of the earlier check"
	}
	return s
}

// Planned returns the names of the cases that were to run. The cases must be
// those of the record's own selection.
func (r *Record) Planned(s *Selected) (map[string]bool, error) {
	names := s.names()
	if digest(names) != r.Digest {
		return nil, errors.New("its selection now gives other cases; use the same hpcbench, in the same kind of job, with the same labels of libraries")
	}
	planned := map[string]bool{}
	for _, span := range r.Ranges {
		if span[0] < 0 || span[0] > span[1] || span[1] > len(names) {
			return nil, errors.New("its selection is damaged")
		}
		for _, name := range names[span[0]:span[1]] {
			planned[name] = true
		}
	}
	return planned, nil
}
