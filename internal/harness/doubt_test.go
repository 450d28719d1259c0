package harness

import (
	"testing"

	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

func TestOnlyWhatRecursIsTheLibrarys(t *testing.T) {
	replies := map[rune]worker.Reply{
		'p': {Verdict: worker.Verdict{Status: worker.Pass}},
		't': {Verdict: worker.Verdict{Status: worker.Timeout}, Doubtful: true},
		's': {Verdict: worker.Verdict{Status: worker.Timeout}, Doubtful: true, Suspended: true},
		'k': {Verdict: worker.Verdict{Status: worker.Crash}, Doubtful: true},
		// A kill in a worker on whose host the kernel has since ended a process for want of memory.
		'm': {Verdict: worker.Verdict{Status: worker.Crash}, Doubtful: true},
	}
	for tries, want := range map[string]worker.Status{
		"sp": worker.Pass, "spsp": worker.Pass,
		"tp": worker.Error, "kp": worker.Error, "stp": worker.Error, "tsp": worker.Error, "km": worker.Error,
		"tt": worker.Timeout, "tpt": worker.Timeout, "tst": worker.Timeout, "ss": worker.Timeout, "kk": worker.Crash,
	} {
		var r Result
		for _, try := range tries {
			reply, from := replies[try], &worker.Hello{Places: []worker.Place{{Host: "far", MemoryKills: 3}}}
			if try == 'm' {
				from.Places[0].MemoryKills++
			}
			if !r.doubt.weigh(&reply, from) {
				r.take(reply)
			}
		}
		r.settleDoubt()
		if r.Status != want {
			t.Errorf("after %s: got %q, want %s", tries, r.Status, want)
		}
	}
}
