package native_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
)

func TestSysmonPreemptsNoLoop(t *testing.T) {
	benchtest.NeedsNative(t)
	state, _ := os.ReadFile("/proc/thread-self/syscall")
	if !strings.HasPrefix(string(state), strconv.Itoa(unix.SYS_READ)+" ") {
		t.Skip("this system, like an emulator, does not tell which call a thread is in")
	}
	libc, err := native.Open("", native.Local, "libc.so.6")
	if err != nil {
		t.Fatal(err)
	}
	getPolicy := libc.Symbol("sched_getscheduler")
	tasks, err := os.Open("/proc/self/task")
	if err != nil {
		t.Fatal(err)
	}
	defer tasks.Close() //nolint:errcheck // it was only read
	names, err := tasks.Readdirnames(0)
	if err != nil {
		t.Fatal(err)
	}
	var restrained []string
	for _, name := range names {
		thread, _ := strconv.Atoi(name)
		ask := getPolicy.Record(native.Int(thread)).Checked(func(policy int32) error { return fmt.Errorf("%d", policy) })
		if err := ask.Do(); err != nil {
			t.Fatalf("outside a loop, thread %s has the policy %v", name, err)
		}
		_, err := native.Repeat(ask).Run(1)
		if err != nil && err.Error() == strconv.Itoa(unix.SCHED_BATCH) {
			restrained = append(restrained, name)
		}
	}
	// This program has no thread that is older than sysmon, but for the main one.
	if !slices.Equal(restrained, names[1:2]) {
		t.Errorf("of the threads %v, these have SCHED_BATCH during a loop: %v", names, restrained)
	}
}
