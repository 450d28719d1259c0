package worker

import (
	"fmt"
	"regexp"
	"syscall"

	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

// A case that the system gave too little memory has no verdict. The code in this file
// recognizes such a case.

var (
	slurmOutOfMemory = regexp.MustCompile(`: Out Of Memory|Detected \d+ oom[-_]kill`)
	allocationFailed = regexp.MustCompile(`(?i)pthread_create failed|thread creation failed|out of memory|cannot allocate|bad_alloc|failed to map segment`)
)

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
