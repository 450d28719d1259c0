package array

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// List joins values as a sweep does.
func List(values []string) string { return strings.Join(values, ",") }

// Every lists each size from lo to hi.
func Every(lo, hi int) string {
	var sizes []string
	for n := lo; n <= hi; n++ {
		sizes = append(sizes, strconv.Itoa(n))
	}
	return List(sizes)
}

// Around lists the powers of two from 2^lo to 2^hi, each with its two neighbours.
func Around(lo, hi int) string {
	var sizes []string
	for e := lo; e <= hi; e++ {
		sizes = append(sizes, Every(1<<e-1, 1<<e+1))
	}
	return List(sizes)
}

// Tiles lists sizes at and just past the tiles that are no power of two: GPU
// kernels give each of 128 to 512 threads an odd number of elements, and people
// choose round decimal thresholds.
const Tiles = "96,97,192,193,384,385,768,769,1000,1001,1536,1537,1920,1921,2816,2817,3072,3073,5376,5377,10000,10001,100000,100001"

// Random returns count sweeps of one case each. A case has a value from each of
// the choices, given as "type=i32,u32", a random alignment and number of threads,
// and a size below most whose logarithm is uniform.
func Random(r *rand.Rand, count, most int, choices ...string) []bench.Sweep {
	// A value that is listed twice is twice as likely.
	choices = append(choices, "align=line,element,fence", "threads=all,all,1,3", "repeat=1,1,2")
	sweeps := make([]bench.Sweep, count)
	for i := range sweeps {
		n := int(math.Pow(float64(most), r.Float64()))
		settings := []string{fmt.Sprint("n=", n)}
		for _, choice := range choices {
			axis, list, _ := strings.Cut(choice, "=")
			settings = append(settings, axis+"="+bench.OneOf(r, strings.Split(list, ",")...))
		}
		sweeps[i] = bench.Sweep(strings.Join(settings, "/"))
	}
	return sweeps
}

// Ceiling names the copy that moves as many bytes, read and written together.
func Ceiling(bytes float64) string {
	return fmt.Sprintf("Vector/op=copy/type=u32/n=%.0f", math.Ceil(bytes/8))
}

// With returns the sweeps with some axes fixed, as in "type=i32/op=keys". Those values
// replace any that a sweep had, since the last mention of an axis counts.
func With(sweeps []bench.Sweep, values string) []bench.Sweep {
	fixed := make([]bench.Sweep, len(sweeps))
	for i, sweep := range sweeps {
		fixed[i] = sweep + "/" + bench.Sweep(values)
	}
	return fixed
}

// Narrowed applies [With] to every preset, so that an adapter for one type meets all
// the sizes and patterns of the presets.
func Narrowed(cases bench.Cases, values string) bench.Cases {
	return bench.Cases{
		Timed: func(p bench.Preset, implementation *bench.Implementation, m bench.Machine) []bench.Sweep {
			return With(cases.Timed(p, implementation, m), values)
		},
		Checked: func(p bench.Preset, implementation *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
			return With(cases.Checked(p, implementation, m, r), values)
		},
	}
}
