package fft

import (
	"math/rand/v2"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A list collects sweeps, and has the source of their random choices.
type list struct {
	r      *rand.Rand
	sweeps []bench.Sweep
}

func (l *list) add(sweeps ...bench.Sweep) { l.sweeps = append(l.sweeps, sweeps...) }

// A mode is a type, a direction and a place.
type mode struct {
	element element.Type
	dir     direction
	place   place
}

// These are how many modes to draw so as to meet every type, every type in both
// directions, and every mode.
const (
	everyType = 4
	everyKind = 8
	everyMode = 16
)

// inRandomModes lists each shape, with the settings, in some random modes. It is for shapes
// that would take too long in all modes.
func (l *list) inRandomModes(modes int, settings string, shapes ...string) {
	for _, shape := range shapes {
		l.draw(modes, func() (string, string) { return shape, settings })
	}
}

// draw is inRandomModes with a new shape and new settings for each mode.
func (l *list) draw(modes int, next func() (shape, settings string)) {
	// Each round of four has every type. A type starts with a random variant, whose
	// low bit is the direction and whose high bit is the place. Later rounds flip
	// those bits: first both, so that two rounds cover both directions.
	flips := [...]int{0b00, 0b11, 0b01, 0b10}
	typeOrder := l.r.Perm(len(types))
	firstVariants := l.r.Perm(len(flips))
	for i := range modes {
		variant := firstVariants[i%everyType] ^ flips[i/everyType%len(flips)]
		m := mode{element: types[typeOrder[i%everyType]], dir: directions[variant%2], place: places[variant/2]}
		shape, settings := next()
		l.addInMode(m, shape, settings)
	}
}

// addInMode lists one case. The settings come last, so they may fix the place.
func (l *list) addInMode(m mode, shape, settings string) {
	if m.place == inPlace && !strings.Contains(settings, "place=out") {
		settings = fitInPlace(m.element, settings)
	}
	l.add(bench.Sweepf("type=%s/n=%s/dir=%s/place=%s/%s", m.element, shape, m.dir, m.place, settings))
}

// fitInPlace changes the settings that a transform in place would be refused for,
// so that the case is not lost.
func fitInPlace(t element.Type, settings string) string {
	var kept []string
	for setting := range strings.SplitSeq(settings, "/") {
		axis, _, _ := strings.Cut(setting, "=")
		if !t.IsComplex() && (axis == "stride" || axis == "interleave") {
			continue
		}
		switch axis {
		case "interleave":
			setting = "interleave=both"
		case "stride", "pad", "gap", "offset":
			setting, _, _ = strings.Cut(setting, "x") // Both arrays take the input's value.
		}
		kept = append(kept, setting)
	}
	return strings.Join(kept, "/")
}
