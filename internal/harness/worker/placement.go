package worker

import (
	"math/big"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
)

// A job may be larger than a case. The code in this file chooses the case's ranks
// among the job's, and divides each host's CPUs among them. The coordinator and
// rank 0 both do so, from the same list of places.

// A Place is where a rank runs.
type Place struct {
	Host string
	PID  int
	// CPUs is the rank's affinity mask as it started, as the bytes of a number.
	CPUs []byte `json:",omitempty"`
	// Usable is how many of those CPUs the rank's cgroup lets it keep busy.
	Usable int
	// MemoryKills counts the processes that the host's kernel had ended for want of
	// memory when the rank started.
	MemoryKills int `json:",omitempty"`
}

// mask returns a list of CPUs in the form of [Place.CPUs].
func mask(cpus []int) []byte {
	var bits big.Int
	for _, cpu := range cpus {
		bits.SetBit(&bits, cpu, 1)
	}
	return bits.Bytes()
}

// countBits returns the number of CPUs in a mask.
func countBits(bits *big.Int) (count int) {
	for i := range bits.BitLen() {
		count += int(bits.Bit(i))
	}
	return count
}

// ranksByHost lists the ranks of each host. Hosts are in the order of their first ranks.
func ranksByHost(places []Place) [][]int {
	var hosts [][]int
	index := map[string]int{}
	for rank, place := range places {
		host, seen := index[place.Host]
		if !seen {
			host = len(hosts)
			index[place.Host] = host
			hosts = append(hosts, nil)
		}
		hosts[host] = append(hosts[host], rank)
	}
	return hosts
}

// members returns, in order, the ranks of the job that run a case. Rank 0 is always
// one. They are dealt in turn to the first hosts: as many as the placement asks
// for, or more if those have too few ranks. The zero placement is the whole job.
func members(places []Place, p bench.Placement) []int {
	wanted := min(p.Ranks, len(places))
	if wanted == 0 {
		wanted = len(places)
	}
	hosts := ranksByHost(places)
	used, room := 0, 0
	for used < len(hosts) && (used < p.Hosts || room < wanted) {
		room += len(hosts[used])
		used++
	}
	var ranks []int
	for turn := 0; len(ranks) < wanted; turn++ {
		for _, host := range hosts[:used] {
			if turn < len(host) && len(ranks) < wanted {
				ranks = append(ranks, host[turn])
			}
		}
	}
	slices.Sort(ranks)
	return ranks
}

// A role is what rank 0 tells one rank of the job when the placement changes.
type role struct {
	// Quit ends the job.
	Quit bool
	// Member is set if the rank takes part in the cases that follow. Otherwise it sleeps.
	Member bool
	// WholeJob is set if every rank is a member.
	WholeJob bool
	// Oversubscribed is set if some host has more members than CPUs for them.
	Oversubscribed bool
	// Sharers counts the members that have this rank's CPUs, and Index is its place among them.
	Sharers, Index int32
	// PlaceOnHost is the rank's place among all those of its host.
	PlaceOnHost int32
}

// roles returns the role of each rank of the job, for some of them as members.
func roles(places []Place, members []int) []role {
	type cpuSet struct{ host, cpus string }
	sharers := map[cpuSet]int32{}
	all := make([]role, len(places))
	for _, rank := range members {
		set := cpuSet{places[rank].Host, string(places[rank].CPUs)}
		all[rank].Index = sharers[set]
		sharers[set]++
	}
	for _, ranks := range ranksByHost(places) {
		for place, rank := range ranks {
			all[rank].PlaceOnHost = int32(place)
		}
	}
	crowded := oversubscribed(pick(places, members))
	for _, rank := range members {
		all[rank].Member = true
		all[rank].WholeJob = len(members) == len(places)
		all[rank].Oversubscribed = crowded
		all[rank].Sharers = sharers[cpuSet{places[rank].Host, string(places[rank].CPUs)}]
	}
	return all
}

// oversubscribed reports whether some host has more ranks than CPUs for them.
func oversubscribed(places []Place) bool {
	for _, ranks := range ranksByHost(places) {
		var union, cpus big.Int
		sharers := map[string]int{}
		for _, place := range pick(places, ranks) {
			union.Or(&union, cpus.SetBytes(place.CPUs))
			sharers[string(place.CPUs)]++
			if sharers[string(place.CPUs)] > place.Usable {
				return true
			}
		}
		if len(ranks) > countBits(&union) {
			return true
		}
	}
	return false
}

func pick(places []Place, ranks []int) []Place {
	picked := make([]Place, len(ranks))
	for i, rank := range ranks {
		picked[i] = places[rank]
	}
	return picked
}

// A Team is the ranks that run a case, in the order of the case's own ranks.
type Team struct {
	Places []Place
	// Hosts counts those that the ranks span.
	Hosts int
	// Oversubscribed is set if some host has more ranks or threads than CPUs for them.
	Oversubscribed bool
}

// Team returns the ranks that run the cases of a placement.
func (h *Hello) Team(p bench.Placement) *Team {
	if h.team == nil || p != h.placement {
		places := pick(h.Places, members(h.Places, p))
		h.placement = p
		h.team = &Team{Places: places, Hosts: len(ranksByHost(places)), Oversubscribed: h.ExcessThreads || oversubscribed(places)}
	}
	return h.team
}

// Hosts returns the number of hosts that the whole job spans.
func (h *Hello) Hosts() int { return len(ranksByHost(h.Places)) }
