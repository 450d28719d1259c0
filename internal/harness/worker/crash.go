package worker

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

// name spells some ranks with their hosts: "ranks 0, 1 on a; rank 2 on b".
func (h *Hello) name(ranks ...int) string {
	const most = 8
	var hosts []string
	byHost := map[string][]string{}
	for _, rank := range ranks[:min(len(ranks), most)] {
		host := "an unknown host"
		if rank >= 0 && rank < len(h.Places) {
			host = h.Places[rank].Host
		}
		if byHost[host] == nil {
			hosts = append(hosts, host)
		}
		byHost[host] = append(byHost[host], strconv.Itoa(rank))
	}
	for i, host := range hosts {
		word := "rank "
		if len(byHost[host]) > 1 {
			word = "ranks "
		}
		hosts[i] = word + strings.Join(byHost[host], ", ") + " on " + host
	}
	if len(ranks) > most {
		hosts = append(hosts, fmt.Sprintf("and %d more", len(ranks)-most))
	}
	return strings.Join(hosts, "; ")
}

// explain gives the reply for a case in which ranks gave up, or said nothing in time.
func (h *Hello) explain(task Task, aborts []abort) Reply {
	doing := map[int]string{}
	for _, a := range aborts {
		if a.Status != Timeout {
			if len(h.Places) > 1 {
				a.Detail += "\nfailed on " + h.name(a.Rank)
			}
			return Reply{Verdict: a.Verdict, Last: true, Doubtful: h.mayHaveLostPeer(a)}
		}
		doing[a.Rank] = a.Detail
	}
	v := Verdict{Timeout, timeoutProperty, fmt.Sprintf("the case did not end within %v", task.Limit)}
	if len(h.Places) == 1 && doing[0] != "" {
		v.Detail += ", and was " + doing[0]
	}
	if len(h.Places) > 1 {
		byPhase := map[string][]int{}
		for rank := range h.Places {
			what, spoke := doing[rank]
			if !spoke {
				what = "silent"
			}
			byPhase[what] = append(byPhase[what], rank)
		}
		for _, what := range slices.Sorted(maps.Keys(byPhase)) {
			v.Detail += "\n" + what + ": " + h.name(byPhase[what]...)
		}
	}
	v.Detail += limitsNote()
	return Reply{Verdict: v, Last: true, Doubtful: true}
}

// mayHaveLostPeer reports whether a rank gave up on an error that the death of
// another rank, or a broken link, would cause too.
func (h *Hello) mayHaveLostPeer(a abort) bool {
	return len(h.Places) > 1 && (a.Property == errorProperty || a.Property == messagesProperty)
}

// How launchers name the process that died: Open MPI's, by signal and by exit
// status; MPICH's; Slurm's.
var (
	deadRank = regexp.MustCompile(`process rank (\d+)|Process name: \[.*,(\d+)\]|srun: error: .*: task (\d+):`)
	deadPID  = regexp.MustCompile(`PID (\d+) RUNNING AT`)
)

// What is printed of a death that the library may have no part in.
var (
	outsideSignal    = regexp.MustCompile(`signal (1|2|9|15|24)\b|: (Killed|Terminated|Hangup)\b|EXIT CODE: (9|15)\b|CANCELLED AT|[Nn]ode failure`)
	faultSignal      = regexp.MustCompile(`SIG(SEGV|ABRT|BUS|FPE|ILL)|Segmentation fault|Aborted|Bus error|Floating point exception|[Aa]ssertion`)
	slurmOutOfMemory = regexp.MustCompile(`: Out Of Memory|Detected \d+ oom[-_]kill`)
	allocationFailed = regexp.MustCompile(`(?i)pthread_create failed|thread creation failed|out of memory|cannot allocate|bad_alloc|failed to map segment`)
)

// crashReport gives the reply for a case in which the worker died.
func (p *Process) crashReport() Reply {
	state, said := p.cmd.ProcessState, p.transcript.text()
	lines := []string{state.String()}
	if len(p.hello.Places) > 1 {
		lines = []string{"the job ended: " + state.String(), p.hello.deadRanks(said)}
	}
	detail := strings.Join(append(lines, p.transcript.summary()...), "\n") + limitsNote()
	if p.ranOutOfMemory(said) {
		return Reply{Verdict: Verdict{Error, memoryProperty, detail}, Last: true}
	}
	// A batch system ends a job's processes in no order, and an operator may end any.
	outside := slices.Contains([]syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM}, killedBySignal(state)) ||
		p.launched && outsideSignal.MatchString(said) && !faultSignal.MatchString(said)
	return Reply{Verdict: Verdict{Crash, crashProperty, detail}, Last: true, Doubtful: outside}
}

func (h *Hello) deadRanks(said string) string {
	if m := deadRank.FindStringSubmatch(said); m != nil {
		rank, _ := strconv.Atoi(m[1] + m[2] + m[3])
		return "the launcher names " + h.name(rank)
	}
	var all []int
	for rank, place := range h.Places {
		if m := deadPID.FindStringSubmatch(said); m != nil && m[1] == strconv.Itoa(place.PID) {
			return "the launcher names " + h.name(rank)
		}
		all = append(all, rank)
	}
	return "the job had " + h.name(all...)
}

// ranOutOfMemory reports whether the memory that the system grants explains a death.
func (p *Process) ranOutOfMemory(said string) bool {
	killed := killedBySignal(p.cmd.ProcessState) == syscall.SIGKILL || p.launched && outsideSignal.MatchString(said)
	return slurmOutOfMemory.MatchString(said) ||
		killed && machine.OutOfMemoryKills() > p.earlierKills ||
		machine.MemoryLimits() != nil && allocationFailed.MatchString(said)
}

// UnlessOutOfMemorySince returns the verdict on a kill, or none if the kernel of one
// of this worker's hosts has ended a process for want of memory since an earlier
// worker started. That is the only sign of such a kill on another host.
func (h *Hello) UnlessOutOfMemorySince(earlier *Hello, v Verdict) Verdict {
	before := map[string]int{}
	for _, place := range earlier.Places {
		before[place.Host] = place.MemoryKills
	}
	for _, place := range h.Places {
		if kills, shared := before[place.Host]; shared && place.MemoryKills > kills {
			return Verdict{Error, memoryProperty, v.Detail + "\nthe kernel of " + place.Host + " ended a process for want of memory"}
		}
	}
	return v
}

// killedBySignal returns the signal that ended a process, or 0.
func killedBySignal(state *os.ProcessState) syscall.Signal {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal()
	}
	return 0
}

// limitsNote names the limits on memory that workers inherit, on a line of its own.
func limitsNote() (note string) {
	for _, limit := range machine.MemoryLimits() {
		note += fmt.Sprintf("\n%v is in force; raise it or lift it, since libraries reserve far more memory than they use", limit)
	}
	return note
}

// memoryProperty is that of a case which the system gave too little memory.
const memoryProperty = "out of memory"

// unlessNearMemoryLimit returns the verdict on a stall or an error of this rank, or
// none if the rank has nearly used up a limit on its memory. OpenBLAS, for example,
// then retries its allocation for ever.
func unlessNearMemoryLimit(v Verdict) Verdict {
	const roomy = 512 << 20
	for _, limit := range machine.MemoryLimits() {
		if limit.Left < roomy {
			return Verdict{Error, memoryProperty, fmt.Sprintf("%s (%s), with only %.0f MiB left under %v; raise that limit or lift it",
				v.Property, v.Detail, limit.Left/(1<<20), limit)}
		}
	}
	return v
}
