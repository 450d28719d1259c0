package bench

import (
	"math"
	"slices"
	"testing"
)

// passes checks a kernel that writes want, or all of it but the last element, as
// a worker would. It returns how many times the case was prepared, or 0 if it failed.
func passes[T any](t *testing.T, want []T, lazy bool, right func(got, want T) bool) (times int) {
	t.Helper()
	c, _ := NewCase("Toy", "go", []Axis{repeatAxis}, nil)
	env := NewEnv(c, 1, new(Arena))
	for again := true; again; times++ {
		out := Alloc[T](env, "out", len(want))
		written := len(want)
		if lazy {
			written--
		}
		wrong := env.Check(&Trial{
			Kernel:  Loop(func(int) { copy(out, want[:written]) }),
			Outputs: []Output{Written(out)},
			Verify: func(int) error {
				if !slices.EqualFunc(out, want, right) {
					return Wrongf("elements", "they differ")
				}
				return nil
			},
		})
		err := env.Close()
		if err == nil {
			again, err = env.Repoison()
		}
		if err != nil {
			t.Fatal(err)
		}
		if wrong != nil {
			return 0
		}
	}
	return times
}

func expectPoisons[T any](t *testing.T, want []T, times int, right func(got, want T) bool) {
	t.Helper()
	if got := passes(t, want, false, right); got != times {
		t.Errorf("a sound kernel for %v was checked %d times, want %d", want[len(want)-1], got, times)
	}
	if passes(t, want, true, right) != 0 {
		t.Errorf("an unwritten %v passes", want[len(want)-1])
	}
}

func equal[T comparable](got, want T) bool { return got == want }

func TestNoUnwrittenElementPasses(t *testing.T) {
	expectPoisons(t, []uint32{1, 2}, 1, equal)
	expectPoisons(t, []uint32{1, 0xff}, 1, equal)
	expectPoisons(t, []uint8{1, math.MaxUint8}, 2, equal)
	expectPoisons(t, []int16{1, -1}, 2, equal)
	expectPoisons(t, []int64{0, -1}, 3, equal)
	expectPoisons(t, [][2]int32{{1, 2}, {-1, -1}}, 2, equal)
	expectPoisons(t, append(slices.Repeat([]int32{1}, 1<<20), -1), 2, equal)
	expectPoisons(t, []uint8{1}, 1, func(got, _ uint8) bool { return got != 0 })
	expectPoisons(t, []float64{0}, 1, func(got, want float64) bool { return got == want || math.IsNaN(got) })
}
