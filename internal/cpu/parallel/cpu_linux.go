package parallel

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

func yieldCPU() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

func thisCPU() int {
	var cpu uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), 0, 0)
	return int(cpu)
}

func thisThread() int { return unix.Gettid() }

// An affinity is the CPUs on which a thread may run.
type affinity struct{ set unix.CPUSet }

// currentAffinity is that of the calling thread. It is empty if the system does not tell.
func currentAffinity() (a affinity) {
	_ = unix.SchedGetaffinity(0, &a.set)
	return a
}

func affinityOf(cpus ...int) (a affinity) {
	for _, cpu := range cpus {
		a.set.Set(cpu)
	}
	return a
}

// apply binds the calling thread. The system refuses an empty affinity, and may
// refuse any other, which only leaves the thread where it is.
func (a affinity) apply() { _ = unix.SchedSetaffinity(0, &a.set) }

// moveTo moves the calling thread, which is locked, to a CPU on which it may run.
func moveTo(cpu int) {
	allowed := currentAffinity()
	if allowed.set.IsSet(cpu) {
		affinityOf(cpu).apply()
		allowed.apply()
	}
}

// leaveCPU moves the calling thread off a CPU, if it is there and may run on
// another. Linux often wakes a thread on the CPU of its waker, and may take
// tens of milliseconds to part the two.
func leaveCPU(cpu int) {
	if thisCPU() != cpu {
		return
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	allowed := currentAffinity()
	others := allowed
	others.set.Clear(cpu)
	others.apply()
	allowed.apply()
}
