package machine

import (
	"fmt"
	"slices"
	"testing"
)

func TestThreadsSpreadOverNodesThenCachesThenCores(t *testing.T) {
	for cpus, want := range map[string]string{
		"0-31":        "[0 8 4 12 1 9 5 13 2 10 6 14 3 11 7 15 16 24 20 28 17 25 21 29 18 26 22 30 19 27 23 31]",
		"0-2,8,16,24": "[0 8 1 2 16 24]",
		"5,17":        "[17 5]",
	} {
		if got := fmt.Sprint(readTopology(server()).spread(parseList(cpus))); got != want {
			t.Errorf("CPUs %s: got %s, want %s", cpus, got, want)
		}
	}
}

func TestRanksGetNeighbouringWholeCores(t *testing.T) {
	topology := readTopology(server())
	all := parseList("0-31")
	for n := 1; n <= len(all); n++ {
		shares := topology.divide(all, n)
		if got := slices.Sorted(slices.Values(slices.Concat(shares...))); len(shares) != n || !slices.Equal(got, all) {
			t.Fatalf("%d ranks get %v", n, shares)
		}
		for _, share := range shares {
			splitsCore := len(share) != 2*len(topology.byCore(share))
			spansNodes := len(topology.byNode(share)) > 1
			if len(share) == 0 || splitsCore && n <= 16 || spansNodes && n%2 == 0 {
				t.Errorf("one of %d ranks gets %v", n, share)
			}
		}
	}
	if got := fmt.Sprint(topology.divide([]int{0, 1}, 3)); got != "[[0 1] [0 1] [0 1]]" {
		t.Errorf("3 ranks on 2 CPUs get %s", got)
	}
}
