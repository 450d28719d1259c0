package slabfft

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestPencilsCoverEveryRowOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SliceOfN(rapid.IntRange(1, 20), 3, 3).Draw(t, "shape")
		ranks := rapid.IntRange(1, 450).Draw(t, "ranks")
		owners := make([]int, shape[0]*shape[1])
		for rank := range ranks {
			lo, hi := Pencil(shape, rank, ranks)
			for plane := lo[0]; plane < hi[0]; plane++ {
				for row := lo[1]; row < hi[1]; row++ {
					owners[plane*shape[1]+row]++
				}
			}
			top, bottom := Slab(shape[0], rank, ranks)
			if ranks <= shape[0] && (lo[0] != top || hi[0] != bottom || hi[1]-lo[1] != shape[1]) {
				t.Fatalf("rank %d has %v to %v, which is not its slab", rank, lo, hi)
			}
		}
		if slices.Min(owners) != 1 || slices.Max(owners) != 1 {
			t.Fatalf("the rows have these numbers of owners: %v", owners)
		}
	})
}

func TestALargeJobIsBalancedAndAboutSquare(t *testing.T) {
	shape := []int{4096, 4096, 4096}
	for _, ranks := range []int{4097, 4099, 65536, 100_003, 131_071, 131_072} {
		g := pencilGrid(shape, ranks)
		even := float64(shape[0]*shape[1]) / float64(ranks)
		if g[0]*g[1] > ranks || float64(g.mostRows(shape)) > 1.1*even || float64(g[0]+g[1]) > 3*math.Sqrt(float64(ranks)) {
			t.Errorf("%d ranks form the grid %v, with up to %d rows each where %.0f is even", ranks, g, g.mostRows(shape), even)
		}
	}
}

func TestAScheduleCoversTheColumnsWithinACInt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := matrices{
			count:  rapid.IntRange(1, 64).Draw(t, "count"),
			height: rapid.IntRange(1, 1<<20).Draw(t, "height"),
			width:  rapid.IntRange(1, 1<<34).Draw(t, "width"),
			size:   rapid.SampledFrom([]int{8, 16}).Draw(t, "size"),
		}
		ranks := rapid.IntRange(1, 1<<17).Draw(t, "ranks")
		s := newSchedule(m, ranks, rapid.IntRange(1, 512).Draw(t, "threads"), rapid.Bool().Draw(t, "messages"))
		if _, end := s.columnsOf(s.rounds-1, ranks-1); end != m.width {
			t.Fatalf("%+v ends at column %d", s, end)
		}
		if lo, hi := s.columnsOf(s.rounds-1, 0); lo == hi {
			t.Fatalf("%+v has an empty round", s)
		}
		if s.height*s.pitch > math.MaxInt32 {
			t.Fatalf("%+v has a band of %d elements", s, s.height*s.pitch)
		}
	})
}
