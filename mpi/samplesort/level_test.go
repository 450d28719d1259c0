package samplesort

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
)

func TestLevelsAreFewAndNarrow(t *testing.T) {
	for ranks, want := range map[int][]int{
		2:       {2},
		256:     {256},
		257:     {17, 16},
		65536:   {256, 256},
		131072:  {51, 51, 51},
		1 << 20: {102, 102, 101},
	} {
		var got []int
		for size := ranks; size > 1; size = (shares{size, got[len(got)-1]}).start(1) {
			got = append(got, groupsFor(size, 256))
		}
		if !slices.Equal(got, want) {
			t.Errorf("the levels of %d ranks have %v groups, want %v", ranks, got, want)
		}
	}
}

func TestSharesAndTheirOwners(t *testing.T) {
	for _, s := range []shares{{1, 5}, {5, 5}, {17, 5}, {1<<31 + 1, 2}, {1<<52 - 1, 131071}} {
		if s.start(0) != 0 || s.start(s.ranks) != s.keys {
			t.Errorf("%+v: the shares reach from %d to %d", s, s.start(0), s.start(s.ranks))
		}
		for rank := range s.ranks {
			lo, hi := s.start(rank), s.start(rank+1)
			if lo < hi && (s.owner(lo) != rank || s.owner(hi-1) != rank) {
				t.Fatalf("%+v: the ends of share %d belong to ranks %d and %d", s, rank, s.owner(lo), s.owner(hi-1))
			}
		}
	}
}

func checkOrdinals[K algos.Key](t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	ordinals := []uint64{0, signBit[K]() - 1, signBit[K](), greatestOrdinal[K]()}
	for range 1000 {
		ordinals = append(ordinals, r.Uint64()&greatestOrdinal[K]())
	}
	keys := make([]K, len(ordinals))
	for i, ordinal := range ordinals {
		keys[i] = keyOf[K](ordinal)
	}
	slices.Sort(ordinals)
	algos.Sort(1, keys)
	for i, key := range keys {
		if ordinalOf(key) != ordinals[i] {
			t.Fatalf("sorted key %d is %v, with the ordinal %#x, want %#x", i, key, ordinalOf(key), ordinals[i])
		}
	}
}

func TestOrdinalsFollowTheOrderOfSort(t *testing.T) {
	t.Run("int32", checkOrdinals[int32])
	t.Run("uint32", checkOrdinals[uint32])
	t.Run("float32", checkOrdinals[float32])
	t.Run("int64", checkOrdinals[int64])
	t.Run("uint64", checkOrdinals[uint64])
	t.Run("float64", checkOrdinals[float64])
	if ordinalOf(math.Copysign(0, -1))+1 != ordinalOf(0.0) {
		t.Error("the two zeros are no neighbours")
	}
}
