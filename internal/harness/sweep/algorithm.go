package sweep

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// Collective returns the call of the item, which has no name if it is no collective.
func (item Item) Collective() bench.Collective {
	if item.Adapter.Collective == nil {
		return bench.Collective{}
	}
	return item.Adapter.Collective(item.Case)
}

// Algorithms returns those that the item's library has for its call, whether or not they can make it.
func (item Item) Algorithms() (algorithms []*bench.Algorithm) {
	call := item.Collective()
	if call.Name == "" || item.Target.Algorithms == nil {
		return nil
	}
	all := item.Target.Algorithms()
	for i := range all {
		if all[i].Collective == call.Name {
			algorithms = append(algorithms, &all[i])
		}
	}
	return algorithms
}

// IsForced reports whether the item names an algorithm.
func (item Item) IsForced() bool { return item.Case.Algorithm() != bench.DefaultAlgorithm }

// Unforced returns the item with the choice of an algorithm left to the library.
func (item Item) Unforced() Item { return item.withAlgorithm(bench.DefaultAlgorithm) }

func (item Item) withAlgorithm(name string) Item {
	return Item{item.With(bench.AlgorithmAxis, name), item.Binding}
}

// Algorithm returns the algorithm that the item forces, or nil if it forces none. The error
// says that the library lacks it, or rules it out for the item's call.
func (item Item) Algorithm() (*bench.Algorithm, error) {
	if !item.IsForced() {
		return nil, nil
	}
	call := item.Collective()
	if call.Name == "" {
		return nil, errors.New("only a collective call on several ranks has an algorithm")
	}
	names := []string{bench.DefaultAlgorithm}
	for _, a := range item.Algorithms() {
		names = append(names, a.Name)
		if a.Name != item.Case.Algorithm() {
			continue
		}
		if need := a.Unmet(call); need != "" {
			return nil, fmt.Errorf("the algorithm %s of %s needs %s", a.Name, call.Name, need)
		}
		return a, nil
	}
	return nil, fmt.Errorf("the library has no algorithm %s of %s; choose from %s", item.Case.Algorithm(), call.Name, strings.Join(names, ", "))
}

// variants returns the cases that an item stands for on its library, or why there is none. A
// library that is not asked, as in a listing, leaves every item as it is.
func (p *plan) variants(item Item) ([]Item, error) {
	switch {
	case !item.IsForced() || item.Target.Algorithms == nil:
	case item.Case.Algorithm() == bench.AllAlgorithms:
		return item.allAlgorithms(), nil
	case p.Setting(bench.AlgorithmAxis) != nil: // Otherwise the case is named, and the harness refuses it.
		if _, err := item.Algorithm(); err != nil {
			return nil, refusal{fmt.Errorf("%s: %w", item.Name(), err)}
		}
	}
	return []Item{item}, nil
}

// allAlgorithms returns the item unforced, and with each algorithm that can make its call.
func (item Item) allAlgorithms() []Item {
	call := item.Collective()
	items := []Item{item.Unforced()}
	for _, a := range item.Algorithms() {
		if a.Unmet(call) == "" {
			items = append(items, item.withAlgorithm(a.Name))
		}
	}
	return items
}
