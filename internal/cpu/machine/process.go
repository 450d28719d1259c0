package machine

import (
	"os"
	"strconv"
	"strings"
)

// procWords returns the words of a file such as /proc/PID/environ, or none if it cannot be read.
func procWords(pid, file string) []string {
	if pid == "" {
		return nil
	}
	text, _ := os.ReadFile("/proc/" + pid + "/" + file)
	return strings.Split(string(text), "\x00")
}

// A processStatus is the start of /proc/PID/stat.
type processStatus struct {
	state, parent, group string
	hasTerminal          bool
}

func statusOf(pid string) processStatus {
	text, _ := os.ReadFile("/proc/" + pid + "/stat")
	// The fields follow the program's name, which may hold any character.
	fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
	if len(fields) < 5 {
		return processStatus{}
	}
	return processStatus{state: fields[0], parent: fields[1], group: fields[2], hasTerminal: fields[4] != "0"}
}

// Stopped reports whether a signal holds a process of this host suspended.
func Stopped(pid int) bool { return statusOf(strconv.Itoa(pid)).state == "T" }

// OutOfMemoryKills counts the processes that the kernel has ended for want of
// memory, on this host or in a cgroup of it.
func OutOfMemoryKills() int {
	text, _ := os.ReadFile("/proc/vmstat")
	_, rest, _ := strings.Cut(string(text), "\noom_kill ")
	count, _, _ := strings.Cut(rest, "\n")
	kills, _ := strconv.Atoi(count)
	return kills
}
