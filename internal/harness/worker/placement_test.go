package worker

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/grouptest"
)

// placesOn returns a job with a rank for each letter, which is its host. Each host has two CPUs.
func placesOn(hosts string) (places []Place) {
	for _, host := range hosts {
		places = append(places, Place{Host: string(host), CPUs: mask([]int{0, 70}), Usable: 2})
	}
	return places
}

func TestMembersAreSpreadOverTheHostsThatACaseAsksFor(t *testing.T) {
	for _, c := range []struct {
		job          string
		ranks, hosts int
		want         []int
	}{
		{"aabbcc", 0, 0, []int{0, 1, 2, 3, 4, 5}},
		{"aabbcc", 2, 1, []int{0, 1}},
		{"aabbcc", 2, 2, []int{0, 2}},
		{"aabbcc", 3, 2, []int{0, 1, 2}},
		{"aabbcc", 3, 3, []int{0, 2, 4}},
		{"abcabc", 2, 1, []int{0, 3}},       // a launcher that deals ranks to hosts in turn
		{"aabbcc", 4, 1, []int{0, 1, 2, 3}}, // one host has too few
		{"abbbbb", 4, 2, []int{0, 1, 2, 3}},
		{"aaaa", 2, 2, []int{0, 1}}, // the job has too few hosts
	} {
		if got := members(placesOn(c.job), bench.Placement{Ranks: c.ranks, Hosts: c.hosts}); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestOnlyMembersShareTheCPUs(t *testing.T) {
	places := placesOn("aaab")
	got := roles(places, []int{0, 2, 3})
	want := []role{{Member: true, Sharers: 2}, {PlaceOnHost: 1}, {Member: true, Sharers: 2, Index: 1, PlaceOnHost: 2}, {Member: true, Sharers: 1}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	if all := roles(places, []int{0, 1, 2, 3}); !all[3].Oversubscribed || !all[3].WholeJob {
		t.Errorf("three ranks on two CPUs: %+v", all)
	}
}

func TestAgreementKeepsTheGravestVerdictInFewBytes(t *testing.T) {
	const size = 4096
	places := placesOn(strings.Repeat("a", size))
	traffic := grouptest.Run(size, func(group bench.Group) {
		var err error
		rank := group.Rank()
		switch {
		case rank < 5:
			err = &bench.Unfit{Reason: "no room"}
		case rank%2 == 1:
			err = bench.Wrongf("sum", "first wrong on %d", rank)
		}
		r := &Rank{group: group, team: places}
		want := fmt.Sprintf("first wrong on 5\nwrong on ranks 5, 7, 9, 11, 13, 15, 17, 19 on a; and %d more", size/2-10)
		if got := r.agree(err); got != (Verdict{Fail, "sum", want}) {
			t.Errorf("rank %d: %+v", group.Rank(), got)
		}
	})
	for rank, sent := range traffic {
		if sent.Messages > 24 || sent.Bytes > 24*200 {
			t.Fatalf("rank %d passed %+v", rank, sent)
		}
	}
}
