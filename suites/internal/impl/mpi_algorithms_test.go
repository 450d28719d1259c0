package impl

import (
	"slices"
	"testing"
)

func TestChoicesOfMPICHAreReadWhetherOrNotLinesAreJoined(t *testing.T) {
	want := []string{"auto", "sched_auto", "sched_smp", "smp", "sched_ring", "tsp_ring"}
	for _, description := range []string{
		"Picks an algorithm\nauto - From FILE)\nsched_auto - The sched-based algorithms\nsched_smp   - An algorithm\nsmp - An algorithm\nsched_ring - A Tree\ntsp_ring - Ring",
		"Picks an algorithmauto - From FILE)sched_auto - The sched-based algorithmssched_smp   - An algorithmsmp - An algorithmsched_ring - A Treetsp_ring - Ring",
	} {
		if got := mpichChoices(description); !slices.Equal(got, want) {
			t.Errorf("got %q from %q", got, description)
		}
	}
}
