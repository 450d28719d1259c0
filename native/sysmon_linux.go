package native

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The Go runtime has a monitor thread, sysmon. Whenever a program has been idle,
// or 10 ms in one C call, sysmon wakes some 55 times within the next 5 ms. If no
// CPU is free, or Linux leaves sysmon on that of the loop, each wake-up takes
// microseconds from the library under test, and from every rank that waits for
// it. A thread with the policy SCHED_BATCH preempts no other when it wakes, so
// sysmon has that policy while a loop runs. It must not keep it, or the threads
// that it starts for Go code would inherit it.
var sysmon struct {
	sync.Mutex
	searched bool
	thread   int // 0 if it was not found, or the user has given it another policy
	loops    int // the number that are running
}

// restrainSysmon keeps sysmon from preempting a thread until releaseSysmon.
func restrainSysmon() {
	sysmon.Lock()
	defer sysmon.Unlock()
	if !sysmon.searched {
		sysmon.searched = true
		sysmon.thread = findSysmon()
	}
	sysmon.loops++
	if sysmon.loops == 1 {
		setSysmonPolicy(unix.SCHED_BATCH)
	}
}

func releaseSysmon() {
	sysmon.Lock()
	defer sysmon.Unlock()
	sysmon.loops--
	if sysmon.loops == 0 {
		setSysmonPolicy(unix.SCHED_NORMAL)
	}
}

// setSysmonPolicy ignores a refusal, which only leaves the timings a little noisier.
func setSysmonPolicy(policy uintptr) {
	if sysmon.thread == 0 {
		return
	}
	var priority int32 // struct sched_param
	_, _, _ = unix.RawSyscall(unix.SYS_SCHED_SETSCHEDULER, uintptr(sysmon.thread), policy, uintptr(unsafe.Pointer(&priority)))
}

// findSysmon returns the id of sysmon if it has the usual policy, or else 0.
func findSysmon() int {
	const attempts = 500
	for range attempts {
		thread, settled := oldestSleeper()
		if !settled {
			// Sysmon may be waiting for this CPU. A raw call keeps the runtime from going idle.
			pause := unix.Timespec{Nsec: 100_000}
			_, _, _ = unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&pause)), 0, 0)
			continue
		}
		attributes, err := unix.SchedGetAttr(thread, 0)
		if err != nil || attributes.Policy != unix.SCHED_NORMAL {
			return 0
		}
		return thread
	}
	return 0
}

// oldestSleeper returns the oldest thread that is in the system call nanosleep.
// Sysmon is the first thread that the runtime starts, and sleeps in that call
// while Go code runs, whereas libc sleeps in clock_nanosleep. The thread is 0 if
// the system does not say; settled is false if it is worth asking again.
func oldestSleeper() (thread int, settled bool) {
	tasks, err := os.Open("/proc/self/task")
	if err != nil {
		return 0, true
	}
	defer tasks.Close() //nolint:errcheck // it was only read
	// The names come in the order of creation, from the main thread.
	names, err := tasks.Readdirnames(0)
	if err != nil || len(names) == 0 {
		return 0, true
	}
	for _, name := range names[1:] {
		state, err := os.ReadFile("/proc/self/task/" + name + "/syscall")
		if err != nil {
			return 0, true
		}
		call, _, _ := strings.Cut(strings.TrimSpace(string(state)), " ")
		switch call {
		case strconv.Itoa(unix.SYS_NANOSLEEP):
			thread, _ = strconv.Atoi(name)
			return thread, true
		case "running": // This may be sysmon, so a younger sleeper proves nothing.
			return 0, false
		}
	}
	return 0, false
}
