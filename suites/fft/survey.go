package fft

import (
	"fmt"
	"math"
	"strconv"

	"github.com/hpcbench/hpcbench/bench"
)

// survey lists random cases that are spread evenly over each range of sizes,
// batches and layouts, for faults that need several conditions at once.
func (l *list) survey() {
	l.surveyRanges()
	l.surveyShapes()
	l.surveyLayouts()
	l.surveyCalls()
}

// stratified cuts a range into steps of equal ratio, and draws some modes from each.
func (l *list) stratified(from, to, steps, modes int, next func(lo, hi int) (shape, settings string)) {
	bound := func(step int) int {
		return int(float64(from) * math.Pow(float64(to)/float64(from), float64(step)/float64(steps)))
	}
	for step := range steps {
		l.draw(modes, func() (string, string) { return next(bound(step), bound(step+1)) })
	}
}

func (l *list) surveyRanges() {
	l.stratified(130, 1<<10, 12, everyMode, l.anyLength)
	l.stratified(1<<10, 1<<13, 6, everyKind, l.anyLength)
	l.stratified(1<<13, 1<<16, 3, everyType, l.anyLength)
	l.stratified(130, 1<<16, 12, everyKind, l.roundShape(1))
	l.stratified(1<<16, 1<<19, 6, everyType, l.roundShape(1))
	l.stratified(1<<12, 1<<15, 3, everyKind, l.anyLayout)
	l.stratified(1<<12, 1<<18, 3, everyType, l.roundShape(2))
	l.stratified(1<<12, 1<<18, 3, everyType, l.roundShape(3))
	l.stratified(8, 1<<11, 8, everyMode, l.anyBatch)
	l.draw(600, func() (string, string) { return randomShape(l.r, 1<<8), randomLayout(l.r) })
}

// mostlySerial returns a setting for threads. Planning for several takes FFTW
// several times as long.
func (l *list) mostlySerial() string {
	return bench.OneOf(l.r, "threads=1", "threads=1", "threads=1", "")
}

func (l *list) anyLength(lo, hi int) (shape, settings string) {
	return strconv.Itoa(lo + l.r.IntN(hi-lo)), l.mostlySerial()
}

func (l *list) roundShape(dimensions int) func(lo, hi int) (shape, settings string) {
	return func(lo, hi int) (string, string) { return shapeWithin(l.r, lo, hi, dimensions), l.mostlySerial() }
}

func (l *list) anyLayout(lo, hi int) (shape, settings string) {
	return shapeWithin(l.r, lo, hi, 1+l.r.IntN(3)), randomLayout(l.r)
}

// anyBatch returns a batch of lo to hi short transforms.
func (l *list) anyBatch(lo, hi int) (shape, settings string) {
	shape = randomShape(l.r, min(64, 1<<13/lo))
	return shape, fmt.Sprintf("%s/batch=%d", randomLayout(l.r), lo+l.r.IntN(hi-lo))
}

// surveyShapes lists the shapes for which libraries have code of their own.
func (l *list) surveyShapes() {
	// Each short length has a kernel, whose loop over the batch is unrolled.
	for _, n := range []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 14, 15, 16, 20, 24, 25, 32, 48, 64, 128} {
		l.draw(everyKind, func() (string, string) { return strconv.Itoa(n), fmt.Sprint("batch=", 3+4*l.r.IntN(3)) })
	}
	// Squares are transposed in place.
	l.inRandomModes(everyKind, "", "16x16", "17x17", "64x64", "65x65", "100x100", "16x16x16", "21x21x21")
	l.inRandomModes(2, "threads=1", "10201", "10403", "48000", "2x32768", "32768x2", "2x3x4099")
	l.inRandomModes(everyKind, "place=in/threads=1", "243", "360", "625", "1000")
}

func (l *list) surveyLayouts() {
	for _, offset := range []string{"1", "2", "4", "8", "1x0", "0x1", "2x0", "0x2"} {
		l.inRandomModes(everyType, "threads=1/offset="+offset, "128", "8192")
	}
	for _, layout := range []string{"stride=2x1", "stride=1x3", "batch=3/interleave=both"} {
		l.inRandomModes(everyKind, "place=out/threads=1/"+layout, "8192")
	}
	l.inRandomModes(everyType, "stride=1024x1", "8", "30")
	l.inRandomModes(everyType, "stride=1x1024", "8", "30")
}

// surveyCalls lists many calls, many plans, special inputs and many threads.
func (l *list) surveyCalls() {
	l.inRandomModes(everyType, "repeat=20", "64", "131", "6x10")
	l.inRandomModes(2, "repeat=3", "64K")
	l.inRandomModes(2, "repeat=1100", "4")
	l.inRandomModes(1, "plans=4200", "1")
	l.inRandomModes(2, everyDetail+"/threads=1", "131", "3x4x5")
	for _, input := range []string{"huge", "tiny", "constant", "real", "zero/repeat=3", "nan/repeat=2"} {
		l.inRandomModes(2, "input="+input, "257", "1024")
		l.inRandomModes(everyType, "batch=5/input="+input, "12", "2x3x4")
	}
	for _, threads := range []int{3, 4, 5, 7, 8, 17} {
		l.draw(everyType, func() (string, string) {
			shape := shapeWithin(l.r, 1<<12, 1<<14, 1+l.r.IntN(3))
			return shape, fmt.Sprintf("threads=%d/batch=%d", threads, bench.OneOf(l.r, 1, 1, 3, 5))
		})
	}
}
