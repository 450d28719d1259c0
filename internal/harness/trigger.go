package harness

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/harness/pattern"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A trigger is one of a catalogued fault, ready to be matched.
type trigger struct {
	*faults.Trigger
	fault    *faults.Fault
	cases    *pattern.Pattern
	symptoms *regexp.Regexp
}

// compileTriggers returns the triggers of some faults, in their order.
func compileTriggers(catalogue []*faults.Fault) (triggers []*trigger, err error) {
	for _, fault := range catalogue {
		for i := range fault.Triggers {
			t := &fault.Triggers[i]
			cases, casesErr := pattern.Parse(t.Cases)
			symptoms, symptomsErr := regexp.Compile(`(?s)^(?:` + strings.Join(t.Symptoms, "|") + `)`)
			if err := errors.Join(casesErr, symptomsErr); err != nil {
				return nil, fmt.Errorf("the fault %s: %w", fault.Name, err)
			}
			triggers = append(triggers, &trigger{t, fault, cases, symptoms})
		}
	}
	return triggers, nil
}

// isIn reports whether a case has the trigger.
func (t *trigger) isIn(item sweep.Item) bool {
	if item.Suite() != t.Suite() {
		return false
	}
	if strings.Contains(t.Cases, "/"+bench.AlgorithmAxis+"=") && !item.IsForced() {
		// The site's own settings may force the algorithm that the trigger names.
		if forcing := siteForcing(item); forcing != nil {
			item.Case = item.With(bench.AlgorithmAxis, forcing.Algorithm)
		}
	}
	if !Matches(t.cases, item) {
		return false
	}
	if t.When != nil && !t.When(item.Case) {
		return false
	}
	return t.Trait == "" || item.Def.HasTrait(item.Case, t.Trait)
}

// causes reports whether a verdict is one of the trigger's symptoms.
func (t *trigger) causes(v worker.Verdict) bool {
	return v.Status.Failed() && t.symptoms.MatchString(v.Property+": "+v.Detail)
}

// suspects returns the triggers that may be behind the verdict on a case.
func (run *runner) suspects(item sweep.Item, v worker.Verdict) (suspects []*trigger) {
	for _, t := range run.triggers {
		if t.causes(v) && t.isIn(item) {
			suspects = append(suspects, t)
		}
	}
	return suspects
}

// allowedFor returns a case, yet to be run, which passes if the trigger's fault is all
// that is wrong with a failed one. It returns nil if there is no such case.
func (t *trigger) allowedFor(catalog *sweep.Catalog, failed *Result) *Result {
	if assumption := cmp.Or(t.Model, t.Detour); assumption != "" {
		return &Result{Item: failed.Item, assumed: slices.Concat(failed.assumed, bench.Assumptions{assumption})}
	}
	for _, control := range t.Controls {
		_, changes, err := sweep.ParseName(t.Suite() + "/" + control)
		if err != nil {
			continue
		}
		values := failed.Item.Values()
		maps.Copy(values, changes)
		item, err := catalog.Item(failed.Item.Def, failed.Item.Target, values)
		if err == nil && item.Name() != failed.Item.Name() {
			return &Result{Item: item, assumed: failed.assumed}
		}
	}
	return nil
}
