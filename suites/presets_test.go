package suites_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/suites"
)

// These tests give described machines to the presets, and check the cases against
// the rules in docs/presets.md.

var machines = map[string]bench.Machine{"small": benchtest.Small, "laptop": benchtest.Laptop, "node": benchtest.Node, "cluster": benchtest.Cluster}

// casesOf returns the cases of a selection.
func casesOf(t *testing.T, s sweep.Selection) []sweep.Item {
	t.Helper()
	catalog, err := sweep.NewCatalog(suites.All(), sweep.Libraries{})
	if err != nil {
		t.Fatal(err)
	}
	s.Seed = 1
	selected, err := catalog.Select(s)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(selected.All())
}

func timedOn(t *testing.T, m bench.Machine, p bench.Preset) []sweep.Item {
	t.Helper()
	return casesOf(t, sweep.Selection{Preset: p, Machine: m})
}

// eachSuite calls f with each suite's cases on the implementations that are wanted,
// if the suite has such an implementation.
func eachSuite(t *testing.T, items []sweep.Item, wanted func(*bench.Implementation) bool, f func(*testing.T, []sweep.Item)) {
	t.Helper()
	for _, suite := range suites.All() {
		if !slices.ContainsFunc(suite.Adapters, func(a bench.Adapter) bool { return wanted(a.Impl) }) {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(items), func(i sweep.Item) bool { return i.Def != suite || !wanted(i.Target.Impl) })
		t.Run(suite.Name, func(t *testing.T) { f(t, own) })
	}
}

func isGo(i *bench.Implementation) bool { return i.Name == "go" }

func placementOf(i sweep.Item) bench.Placement {
	return bench.Placement{Ranks: i.Ranks(), Hosts: i.Nodes()}
}

func memoryOf(i sweep.Item) float64 { return i.Def.Memory(i.Case) }

func namesOf(items []sweep.Item) map[string]bool {
	names := map[string]bool{}
	for _, item := range items {
		names[item.Name()] = true
	}
	return names
}

func eachMachine(t *testing.T, f func(*testing.T, bench.Machine)) {
	t.Helper()
	for name, m := range machines {
		t.Run(name, func(t *testing.T) { f(t, m) })
	}
}

func TestTheReleasedStandardCasesStay(t *testing.T) {
	released, err := os.ReadFile("testdata/released-standard.txt")
	if err != nil {
		t.Fatal(err)
	}
	eachMachine(t, func(t *testing.T, m bench.Machine) {
		names := namesOf(timedOn(t, m, bench.Standard))
		for name := range strings.FieldsSeq(string(released)) {
			if !names[name] {
				t.Errorf("%s is gone", name)
			}
		}
	})
}

func TestALargerHostHasEveryCaseOfASmallerOne(t *testing.T) {
	hosts := []bench.Machine{benchtest.Small, benchtest.Laptop, benchtest.Cluster, benchtest.Node}
	for i, smaller := range hosts[:len(hosts)-1] {
		larger := namesOf(timedOn(t, hosts[i+1], bench.Standard))
		for _, item := range timedOn(t, smaller, bench.Standard) {
			if item.Ranks() == 0 && !larger[item.Name()] {
				t.Errorf("a host of %d cores has %s, and one of %d does not", smaller.Cores, item.Name(), hosts[i+1].Cores)
			}
		}
	}
}

func TestEachCurveEndsOutOfCache(t *testing.T) {
	eachMachine(t, func(t *testing.T, m bench.Machine) {
		eachSuite(t, timedOn(t, m, bench.Standard), isGo, func(t *testing.T, items []sweep.Item) {
			if !slices.ContainsFunc(items, func(i sweep.Item) bool { return i.Threads() == 0 && memoryOf(i) >= float64(m.Large()) }) {
				t.Errorf("no case on all threads has %d MiB", m.Large()>>20)
			}
		})
	})
}

func TestThreadsAreOneAndAllAndInTheFullPresetThoseBetween(t *testing.T) {
	for preset, want := range map[bench.Preset][]int{bench.Standard: {0, 1}, bench.Full: {0, 1, 2, 4, 8, 16, 32, 64, 128}} {
		eachSuite(t, timedOn(t, benchtest.Node, preset), isGo, func(t *testing.T, items []sweep.Item) {
			for _, threads := range want {
				if !slices.ContainsFunc(items, func(i sweep.Item) bool { return i.Threads() == threads }) {
					t.Errorf("the %s preset has no case with threads=%d", preset, threads)
				}
			}
		})
	}
}

func TestPlacements(t *testing.T) {
	spell := func(placements []bench.Placement) (words []string) {
		for _, p := range placements {
			words = append(words, strings.NewReplacer("ranks=", "", "/nodes=", " on ").Replace(p.String()))
		}
		return words
	}
	for name, want := range map[string][]string{
		"small":   {"2 on 1"},
		"node":    {"2 on 1", "192 on 1"},
		"cluster": {"2 on 1", "2 on 2", "128 on 1", "1024 on 1024", "131072 on 1024"},
	} {
		if got := spell(machines[name].Placements()); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestEachSuiteIsTimedOnEveryPlacementWithWorkThatGrows(t *testing.T) {
	eachMachine(t, func(t *testing.T, m bench.Machine) {
		eachSuite(t, timedOn(t, m, bench.Standard), (*bench.Implementation).Distributed, func(t *testing.T, items []sweep.Item) {
			data := map[bench.Placement]float64{} // the most that any case has on all its ranks
			for _, item := range items {
				data[placementOf(item)] = max(data[placementOf(item)], memoryOf(item)*float64(item.Ranks()))
			}
			for _, p := range m.Placements() {
				if _, timed := data[p]; !timed {
					t.Errorf("no case has %v", p)
				}
			}
			oneHost := bench.Placement{Ranks: m.Job().RanksPerHost(), Hosts: 1}
			if m.Hosts > 1 && data[m.Job()] < 100*data[oneHost] {
				t.Errorf("the whole job has %g bytes, and one host %g", data[m.Job()], data[oneHost])
			}
		})
	})
}

// fitsOn reports whether the ranks that a case has on a host take at most half of its memory.
func fitsOn(m bench.Machine, item sweep.Item) bool {
	processes := 1
	if item.Ranks() > 0 {
		processes = placementOf(item).RanksPerHost()
	}
	return item.Target.Impl.GPU || memoryOf(item)*float64(processes) <= float64(m.Memory)/2
}

func TestEveryTimedCaseFitsTheMachine(t *testing.T) {
	eachMachine(t, func(t *testing.T, m bench.Machine) {
		for _, item := range timedOn(t, m, bench.Standard) {
			if !fitsOn(m, item) || item.Ranks() > m.Ranks || item.Nodes() > m.Hosts {
				t.Errorf("%s needs %.0f MiB a process", item.Name(), memoryOf(item)/(1<<20))
			}
		}
	})
}

func TestSampledPlacementsHavePowersOfTwoTheirNeighboursAndPrimes(t *testing.T) {
	ranksOf := func(m bench.Machine, p bench.Preset) (ranks []int, uneven int) {
		for _, placed := range m.SampledPlacements(p, bench.NewStream(1, "").Rand()) {
			ranks = append(ranks, placed.Ranks)
			if placed.Ranks%placed.Hosts != 0 {
				uneven++
			}
			if placed.Hosts > min(placed.Ranks, m.Hosts) || m.Hosts > 1 && placed.RanksPerHost() > m.Cores {
				t.Errorf("%v does not fit %+v", placed, m)
			}
		}
		return ranks, uneven
	}
	if got, _ := ranksOf(benchtest.Small, bench.Standard); !slices.Equal(got, []int{6, 7, 8, 9, 13, 15, 16, 17}) {
		t.Errorf("on two cores: %v", got)
	}
	got, uneven := ranksOf(benchtest.Cluster, bench.Standard)
	if len(got) > 27 || got[1] != benchtest.Cluster.Cores || !slices.Contains(got, benchtest.Cluster.Ranks) || uneven < len(got)/2 {
		t.Errorf("on the cluster: %v, of which %d are uneven", got, uneven)
	}
	// Thinning must keep each kind of count.
	for kind, is := range map[string]func(n int) bool{
		"power of two": func(n int) bool { return n&(n-1) == 0 },
		"one below":    func(n int) bool { return n&(n+1) == 0 },
		"one above":    func(n int) bool { return (n-1)&(n-2) == 0 },
	} {
		if len(slices.DeleteFunc(slices.Clone(got), func(n int) bool { return !is(n) })) < 3 {
			t.Errorf("%v has too few counts of the kind %q", got, kind)
		}
	}
}

func TestEachSuiteIsCheckedUpToTheWholeJob(t *testing.T) {
	benchtest.Slow(t)
	eachMachine(t, func(t *testing.T, m bench.Machine) {
		items := casesOf(t, sweep.Selection{Preset: bench.Standard, Check: true, Impls: []string{"mpi"}, Machine: m})
		eachSuite(t, items, (*bench.Implementation).Distributed, func(t *testing.T, items []sweep.Item) {
			counts := map[int]bool{}
			for _, item := range items {
				if item.Ranks() > bench.FewRanks && fitsOn(m, item) {
					counts[item.Ranks()] = true
				}
				if !fitsOn(m, item) && m != benchtest.Small {
					t.Errorf("%s needs %.0f MiB a rank", item.Name(), memoryOf(item)/(1<<20))
				}
			}
			if len(counts) < 8 || !counts[max(m.Ranks, 17)] {
				t.Errorf("checked on %v ranks", counts)
			}
		})
	})
}
