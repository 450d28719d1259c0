package fft

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hpcbench/hpcbench/bench"
)

// members returns how many transforms, each with its own arrays, a case has.
func members(c bench.Case) int { return c.Int("plans") * c.Int("callers") }

// lengthsOfPlans is how many lengths the plans of one case cycle through. It is
// odd, so that each comes in both directions.
const lengthsOfPlans = 13

// A detail changes one thing in a case that a library's cache of plans, or of
// their tables, must not overlook.
type detail func(bench.Case) bench.Case

var details = [...]detail{
	swapped("dir", "forward", "inverse"), swapped("place", "out", "in"),
	swapped("type", "c64", "f32", "c128", "f64"), // not the precision, of which a library may have only one
	func(c bench.Case) bench.Case { return c.With("batch", strconv.Itoa(c.Int("batch")+1)) },
	raised("stride", 1, 0), raised("stride", 0, 1), raised("pad", 1, 0), raised("pad", 0, 1),
	raised("gap", 1, 0), raised("gap", 0, 1), raised("offset", 1, 0), raised("offset", 0, 1),
	swapped("interleave", "none", "both"),
	reshaped(func(shape []int) []int { slices.Reverse(shape); return shape }),
	reshaped(func(shape []int) []int { return []int{points(shape)} }),
	reshaped(func(shape []int) []int { shape[0]++; return shape }),
}

// swapped exchanges the values of an axis, which are listed in pairs.
func swapped(axis string, pairs ...string) detail {
	return func(c bench.Case) bench.Case {
		return c.With(axis, pairs[max(slices.Index(pairs, c.Get(axis)), 0)^1])
	}
}

// raised adds to an axis's values for the input and the output; in place, to both.
func raised(axis string, onInput, onOutput int) detail {
	return func(c bench.Case) bench.Case {
		in, out := sides(c, axis)
		if c.Get("place") == "in" {
			return c.With(axis, strconv.Itoa(in+onInput+onOutput))
		}
		return c.With(axis, bench.FormatShape([]int{in + onInput, out + onOutput}))
	}
}

func reshaped(change func(shape []int) []int) detail {
	return func(c bench.Case) bench.Case { return c.With("n", bench.FormatShape(change(c.Shape("n")))) }
}

// member returns the case that one of a case's plans or callers solves.
func member(c bench.Case, i int) bench.Case {
	switch {
	case c.Int("callers") > 1:
		return c
	case c.Get("differ") == "detail":
		// The case itself comes between the others, for a cache of one entry.
		if other := details[i/2%len(details)](c); i%2 == 1 && validate(other) == nil && preservable(other) == nil {
			return other
		}
		return c
	case i%2 == 1:
		c = swapped("dir", "forward", "inverse")(c)
	}
	return reshaped(func(shape []int) []int { shape[len(shape)-1] += i % lengthsOfPlans; return shape })(c)
}

// manyPlans returns the trial whose iteration executes each of many plans, all
// of which are made first: in turn, or at once if they are those of callers.
func manyPlans(env *bench.Env, c bench.Case, bind binder) (*bench.Trial, error) {
	trials, common, noun := make([]*bench.Trial, members(c)), new(shared), "plan"
	if c.Int("callers") > 1 {
		noun = "caller"
	}
	all := &bench.Trial{Slots: 1}
	for i := range trials {
		var err error
		if trials[i], err = newTrial(env, member(c, i), bind, fmt.Sprintf(" of %s %d", noun, i+1), common); err != nil {
			return nil, err
		}
		all.Plan += trials[i].Plan
		all.Outputs = append(all.Outputs, trials[i].Outputs...)
	}
	each := func(step func(*bench.Trial) error) error {
		for i, t := range trials {
			err := step(t)
			if wrong, ok := errors.AsType[*bench.Wrong](err); ok {
				which := fmt.Sprintf("%s %d of %d", noun, i+1, len(trials))
				if own := member(c, i); own.Name() != c.Name() {
					which += " (" + own.Problem() + ")"
				}
				return bench.Wrongf(wrong.Property, "%s: %s", which, wrong.Detail)
			} else if err != nil {
				return err
			}
		}
		return nil
	}
	optional := func(step func() error) error {
		if step == nil {
			return nil
		}
		return step()
	}
	all.Reset = func() {
		for _, t := range trials {
			t.Reset()
		}
	}
	all.Load = func() error { return each(func(t *bench.Trial) error { return optional(t.Load) }) }
	all.Store = func() error { return each(func(t *bench.Trial) error { return optional(t.Store) }) }
	all.Verify = func(int) error { return each(func(t *bench.Trial) error { return t.Verify(1) }) }
	all.Run = func(int) (total time.Duration, err error) {
		if c.Int("callers") > 1 {
			return atOnce(trials)
		}
		err = each(func(t *bench.Trial) error {
			took, err := t.Run(1)
			total += took
			return err
		})
		return total, err
	}
	return all, nil
}

// atOnce runs each trial in a goroutine of its own. They wait for each other by
// spinning, since a sleeping thread takes longer to wake than many a transform.
func atOnce(trials []*bench.Trial) (time.Duration, error) {
	times, errs := make([]time.Duration, len(trials)), make([]error, len(trials))
	var ready atomic.Int64
	var done sync.WaitGroup
	for i, t := range trials {
		done.Go(func() {
			for ready.Add(1); ready.Load() < int64(len(trials)); {
				runtime.Gosched()
			}
			times[i], errs[i] = t.Run(1)
		})
	}
	done.Wait()
	return slices.Max(times), errors.Join(errs...)
}
