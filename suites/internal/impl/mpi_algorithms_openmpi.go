package impl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

// Three components of Open MPI have a choice of algorithms: tuned for blocking calls, libnbc
// for the others, and from release 5 han, which works within hosts and between them in turn.
var openMPIVariable = regexp.MustCompile(`^coll_(tuned|libnbc|han)_(?:use_)?(\w+)_algorithm$`)

const (
	openMPIPrefix = "OMPI_MCA_"
	// dynamicRules must be on from the start, or tuned ignores what is forced.
	dynamicRules = "coll_tuned_use_dynamic_rules"
)

// openMPIRestrictions are from the comments and the guards in ompi/mca/coll: in base,
// in tuned/coll_tuned_decision_fixed.c, and in libnbc's own choice of an algorithm. With
// too few elements or other numbers of ranks, most fall back on another algorithm.
var openMPIRestrictions = []restriction{
	{bench.Commutative, "allreduce iallreduce", "ring segmented_ring rabenseifner"},
	{bench.Commutative, "reduce ireduce", "chain pipeline binary rabenseifner"},
	{bench.Commutative, "reduce", "binomial"},
	{bench.Commutative, "reduce_scatter reduce_scatter_block", "recursive_halving ring"},
	{bench.TwoRanks, "allgather allgatherv alltoall barrier", "two_proc"},
	{bench.EvenRanks, "allgather allgatherv", "neighbor"},
	{bench.PowerOfTwoRanks, "allgather iallgather", "recursive_doubling"},
	{bench.ElementPerRank, "allreduce", "ring segmented_ring"},
	{bench.ElementPerRank, "allreduce iallreduce reduce ireduce", "rabenseifner"},
	{bench.ElementPerRank, "bcast", "scatter_allgather scatter_allgather_ring"},
}

func openMPIAlgorithms(controls *mpi.Controls) ([]bench.Algorithm, error) {
	variables, err := controls.List(openMPIVariable.MatchString)
	if err != nil {
		return nil, err
	}
	var algorithms []bench.Algorithm
	for _, variable := range variables {
		match := openMPIVariable.FindStringSubmatch(variable.Name)
		component, collective := match[1], match[2]
		present, err := controls.Int(variable.Name)
		if err != nil {
			return nil, err
		}
		atStart, heeded := openMPIPrerequisites(controls, component)
		writable := controls.SetInt(variable.Name, present) == nil
		for _, choice := range variable.Choices {
			if choice.Value == 0 {
				continue // That is the library's own choice.
			}
			a := bench.Algorithm{
				Collective: collective,
				Name:       choice.Name,
				Needs:      needsOf(openMPIRestrictions, collective, choice.Name),
				Settings:   append(slices.Clone(atStart), fmt.Sprint(openMPIPrefix, variable.Name, "=", choice.Value)),
				Site:       heeded && present == choice.Value,
				AtStart:    atStart,
				Controls:   []bench.Control{{Variable: variable.Name, Value: choice.Value}},
			}
			switch {
			case component == "han":
				a.Name = "han_" + a.Name
				a.Needs = []bench.Condition{bench.SeveralHosts}
			case component == "libnbc":
				a.AtStart, _ = openMPIPrerequisites(controls, "tuned") // so that they share a worker
			case a.Name == bench.DefaultAlgorithm: // One of allgatherv has this name.
				a.Name = "basic_default"
			}
			if !writable { // as that of allgatherv is not, in release 4
				a.AtStart = a.Settings
				a.Controls = nil
			}
			algorithms = append(algorithms, a)
		}
	}
	return algorithms, nil
}

// openMPIPrerequisites returns the settings without which a component's forced algorithm
// may not run, and whether the component heeds what is forced as things are.
func openMPIPrerequisites(controls *mpi.Controls, component string) (settings []string, heeded bool) {
	if component == "libnbc" {
		return nil, true
	}
	heeded = true
	if component == "tuned" {
		settings = []string{openMPIPrefix + dynamicRules + "=1"}
		on, _ := controls.Int(dynamicRules) // An absent variable is not on.
		heeded = on != 0
	}
	// The component of the highest priority gets each call that it can make.
	own, _ := controls.Int("coll_" + component + "_priority")
	for rival := range strings.FieldsSeq("tuned han adapt sm hcoll ucc acoll xhc") {
		priority, err := controls.Int("coll_" + rival + "_priority")
		if err == nil && rival != component && priority >= own {
			return append(settings, openMPIPrefix+"coll_"+component+"_priority=100"), heeded
		}
	}
	return settings, heeded
}

// readAtCreation reports whether the library reads a variable only as it makes a communicator.
func readAtCreation(control bench.Control) bool {
	return strings.HasPrefix(control.Variable, "coll_tuned_")
}
