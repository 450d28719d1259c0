package faults

// algorithmProof shows each of these faults, given its name.
const algorithmProof = "mpi-forced-algorithms.c"

// algorithmFaults are those that a check meets only by forcing an algorithm.
var algorithmFaults = []*Fault{
	{
		Name:       "iallreduce-ring-in-place",
		Summary:    "The ring algorithm of MPI_Iallreduce gives wrong results in place.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Do not force the ring, or use a separate send buffer.",
		With:       []string{openMPI411},
		Without:    []string{openMPI414, openMPI5011},
		Upstream:   "https://github.com/open-mpi/ompi/issues/9385",
		Proof:      algorithmProof,
		Triggers: []Trigger{{
			Cases: "Reduce/call=allreduce/place=in/mode=nonblocking/algorithm=ring", Symptoms: []string{`[^:]*: result\[`},
			Witnesses: []string{"Reduce/call=allreduce/op=sum/type=u32/n=4/place=in/mode=nonblocking/algorithm=ring/ranks=2"}, Controls: []string{"place=out"},
		}},
	},
	{
		Name:       "sparbit-in-place",
		Summary:    "The algorithm sparbit of MPI_Allgather moves no data in place.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Do not force sparbit, or use a separate send buffer.",
		With:       []string{openMPI502, openMPI5011},
		Proof:      algorithmProof,
		Triggers: []Trigger{{
			Cases: "Transfer/call=allgather/place=in/algorithm=sparbit", Symptoms: misplaced,
			Witnesses: []string{"Transfer/call=allgather/n=8/place=in/algorithm=sparbit/ranks=2"}, Controls: []string{"place=out/ignored=empty"},
		}},
	},
	{
		Name:       "ibcast-scatterv-root",
		Summary:    "The scatterv algorithms of MPI_Ibcast fail if the root is not 0 and the parts are unequal.",
		Meets:      Unusual,
		Workaround: "Do not force these algorithms.",
		With:       []string{mpich502},
		Proof:      algorithmProof,
		Triggers: []Trigger{{
			Cases: "Transfer/call=bcast/algorithm=tsp_scatterv_*", When: atLeast("root", 1), Symptoms: append([]string{refusal}, misplaced...),
			Witnesses: []string{"Transfer/call=bcast/n=1/mode=nonblocking/root=1/algorithm=tsp_scatterv_recexch_allgatherv/ranks=2"}, Controls: []string{"root=0"},
		}},
	},
	{
		Name:       "iallgatherv-brucks-order",
		Summary:    "Bruck's algorithm of MPI_Iallgatherv misplaces parts that are not in the order of ranks.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Force sched_brucks instead of tsp_brucks.",
		With:       []string{mpich502},
		Proof:      algorithmProof,
		Triggers: []Trigger{{
			Cases: "Transfer/call=allgatherv/parts=ragged/algorithm=tsp_brucks", Symptoms: misplaced,
			Witnesses: []string{"Transfer/call=allgatherv/n=300/mode=nonblocking/parts=ragged/algorithm=tsp_brucks/ranks=2"}, Controls: []string{"parts=even"},
		}},
	},
}
