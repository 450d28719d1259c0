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

	"github.com/hpcbench/hpcbench/bench"
)

// explain gives the reply for a case in which ranks gave up, or said nothing in time.
func (t *Team) explain(task Task, aborts []abort) Reply {
	doing := map[int]string{}
	for _, a := range aborts {
		if a.Status != Timeout {
			if len(t.Places) > 1 {
				a.Detail += "\nfailed on " + listOf(a.Rank).spell(t.Places)
			}
			return Reply{Verdict: a.Verdict, Last: true, Doubtful: t.mayHaveLostPeer(a)}
		}
		doing[a.Rank] = a.Detail
	}
	v := Verdict{Timeout, timeoutProperty, fmt.Sprintf("the case did not end within %v", task.Limit)}
	if len(t.Places) == 1 && doing[0] != "" {
		v.Detail += ", and was " + doing[0]
	}
	var busy []int
	if len(t.Places) > 1 {
		byPhase := map[string][]int{}
		for rank := range t.Places {
			what, spoke := doing[rank]
			if !spoke {
				what = "silent"
			}
			byPhase[what] = append(byPhase[what], rank)
			if what != string(resting) {
				busy = append(busy, rank)
			}
		}
		for _, what := range slices.Sorted(maps.Keys(byPhase)) {
			v.Detail += "\n" + what + ": " + listOf(byPhase[what]...).spell(t.Places)
		}
	}
	v.Detail += limitsNote()
	return Reply{Verdict: v, Last: true, Doubtful: true, Busy: busy}
}

// mayHaveLostPeer reports whether a rank gave up on an error that the death of
// another rank, or a broken link, would cause too.
func (t *Team) mayHaveLostPeer(a abort) bool {
	return len(t.Places) > 1 && (a.Property == errorProperty || a.Property == messagesProperty)
}

// How launchers name the process that died: Open MPI's, by signal and by exit
// status; MPICH's; Slurm's.
var (
	deadRank = regexp.MustCompile(`process rank (\d+)|Process name: \[.*,(\d+)\]|srun: error: .*: task (\d+):`)
	deadPID  = regexp.MustCompile(`PID (\d+) RUNNING AT`)
)

// What is printed of a death that the library may have no part in.
var (
	outsideSignal = regexp.MustCompile(`signal (1|2|9|15|24)\b|: (Killed|Terminated|Hangup)\b|EXIT CODE: (9|15)\b|CANCELLED AT|[Nn]ode failure`)
	faultSignal   = regexp.MustCompile(`SIG(SEGV|ABRT|BUS|FPE|ILL)|Segmentation fault|Aborted|Bus error|Floating point exception|[Aa]ssertion`)
)

// crashReport gives the reply for a case in which the worker died.
func (p *Process) crashReport() Reply {
	state := p.cmd.ProcessState
	said := p.transcript.text()
	lines := []string{state.String()}
	if len(p.hello.Places) > 1 {
		lines = []string{"the job ended: " + state.String(), p.hello.deadRanks(said)}
	}
	detail := strings.Join(append(lines, p.transcript.summary()...), "\n") + limitsNote()
	if p.ranOutOfMemory(said) {
		return Reply{Verdict: Verdict{Error, memoryProperty, detail}, Last: true}
	}
	// A batch system ends a job's processes in no order, and an operator may end any.
	workerKilled := slices.Contains([]syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM}, killedBySignal(state))
	rankKilled := p.launched && outsideSignal.MatchString(said) && !faultSignal.MatchString(said)
	return Reply{Verdict: Verdict{Crash, crashProperty, detail}, Last: true, Doubtful: workerKilled || rankKilled}
}

// deadRanks names the rank of the job that the launcher says has died, or else all ranks.
func (h *Hello) deadRanks(said string) string {
	dead := -1
	if m := deadRank.FindStringSubmatch(said); m != nil {
		dead, _ = strconv.Atoi(m[1] + m[2] + m[3])
	} else if m := deadPID.FindStringSubmatch(said); m != nil {
		dead = slices.IndexFunc(h.Places, func(place Place) bool { return strconv.Itoa(place.PID) == m[1] })
	}
	if dead >= 0 {
		return "the launcher names " + listOf(dead).spell(h.Places)
	}
	return "the job had " + listOf(members(h.Places, bench.Placement{})...).spell(h.Places)
}

// killedBySignal returns the signal that ended a process, or 0.
func killedBySignal(state *os.ProcessState) syscall.Signal {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal()
	}
	return 0
}
