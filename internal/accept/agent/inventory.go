package agent

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// setUp makes the lanes, and loads each library once in each lane that is for it.
func (a *agent) setUp(ctx context.Context, s *Setup) (*Inventory, error) {
	for _, variable := range s.Env {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return nil, err
		}
	}
	inventory := &Inventory{Hostname: machine.Host(), CPU: machine.CPU(), Cores: machine.CPUs(), Machine: machine.Describe()}
	for _, fact := range machine.Facts() {
		if fact.Key == "kernel" {
			inventory.Kernel = fact.Value
		}
	}
	probe := func(l *lane) []Library { return l.probe(ctx, s.Labels) }
	if err := a.addLanes(s, CPUs, max(s.GPU, 0)); err != nil {
		return nil, err
	}
	inventory.Libraries = slices.Concat(inLanes(a.lanes, probe)...)

	// The libraries of the first GPU have said how many there are.
	var others []int
	for _, library := range inventory.Libraries {
		for gpu := len(others) + 1; s.GPU == AllGPUs && gpu < library.Devices; gpu++ {
			others = append(others, gpu)
		}
	}
	if err := a.addLanes(s, others...); err != nil {
		return nil, err
	}
	inventory.Libraries = append(inventory.Libraries, slices.Concat(inLanes(a.lanes[2:], probe)...)...)
	return inventory, nil
}

func (a *agent) addLanes(s *Setup, gpus ...int) error {
	for _, gpu := range gpus {
		catalog, err := sweep.NewCatalog(a.suites, sweep.Libraries{Paths: s.Paths, Device: max(gpu, 0)})
		if err != nil {
			return err
		}
		h := &harness.Harness{Catalog: catalog, Machine: machine.Describe(), Seed: s.Seed, Timeout: s.Timeout, Progress: a}
		h.Faults = faults.All()
		h.NewOnly = true
		if s.Verbose {
			h.Echo = a
		}
		a.lanes = append(a.lanes, &lane{Harness: h, gpu: gpu})
	}
	return nil
}

// probe finds the lane's targets among those of some labels.
func (l *lane) probe(ctx context.Context, labels []string) (found []Library) {
	for _, t := range l.Catalog.Targets {
		if gpuOf(t) != l.gpu || !slices.Contains(labels, t.Label) {
			continue
		}
		info, err := l.Probe(ctx, t)
		_, absent := errors.AsType[*bench.Missing](err)
		switch {
		case absent:
		case err != nil:
			found = append(found, Library{Label: t.Label, GPU: l.gpu, Broken: err.Error()})
		default:
			found = append(found, Library{Label: t.Label, GPU: l.gpu, Info: info})
			l.targets = append(l.targets, t)
		}
	}
	return found
}
