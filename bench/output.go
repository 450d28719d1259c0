package bench

import (
	"iter"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cast"
)

// An Output is memory in which a kernel leaves its result.
type Output struct {
	Memory []byte
	// Width is the size of the numbers that a call must write, in bytes.
	// [Env.Reset] poisons them. It is 0 for memory that the trial's own Reset
	// fills, as when the call works in place.
	Width int
	// Runs yields the parts of Memory that a call must write, if they have gaps
	// between them. It is nil if the call must write all of Memory.
	Runs iter.Seq[[]byte]
}

// Written returns the output of a call that must write every element of s.
func Written[T any](s []T) Output {
	var element T
	return Output{Memory: cast.Bytes(s), Width: int(unsafe.Alignof(element))}
}

// Updated returns the output of a call that reads s too, or writes only part of it.
func Updated[T any](s []T) Output { return Output{Memory: cast.Bytes(s)} }

// poisons are the bytes that outputs hold before a call. Any one of them may be
// the right answer, so that an element which the call never wrote would pass.
// But no answer allows all three: as integers they differ, as truth values they
// are true and false, and as floating-point numbers they are NaN, zero and huge.
var poisons = [...]byte{0xff, 0x00, 0x7b}

// runs yields the memory that is poisoned.
func (o Output) runs(yield func([]byte) bool) {
	switch {
	case o.Width == 0:
	case o.Runs == nil:
		yield(o.Memory)
	default:
		o.Runs(yield)
	}
}

func (o Output) poison(value byte) {
	for run := range o.runs {
		fill(run, value)
	}
}

// holds reports whether every byte of some number has the value.
func (o Output) holds(value byte) bool {
	word := uint64(value) * 0x0101010101010101
	for run := range o.runs {
		var found bool
		switch o.Width {
		case 1:
			found = contains(run, uint8(word))
		case 2:
			found = contains(run, uint16(word))
		case 4:
			found = contains(run, uint32(word))
		default:
			found = contains(run, word)
		}
		if found {
			return true
		}
	}
	return false
}

func contains[W uint8 | uint16 | uint32 | uint64](memory []byte, word W) bool {
	words := cast.Slice[W](memory)
	if len(memory) < 2*block {
		return slices.Contains(words, word)
	}
	var found atomic.Bool
	Split(len(words), block/8, func(lo, hi int) {
		if slices.Contains(words[lo:hi], word) {
			found.Store(true)
		}
	})
	return found.Load()
}

// notePoison records whether the outputs that were just verified still hold poison.
func (e *Env) notePoison(t *Trial) {
	survives := slices.ContainsFunc(t.Outputs, func(o Output) bool { return o.holds(poisons[e.poison]) })
	e.poisonSurvived = survives || e.poisonSurvived && !e.Timed
}

// Repoison follows the check of a case that passed, on every rank. It reports
// whether the case must be prepared and checked again, which then happens with
// another poison. That is so if some output still held the poison after a call:
// the call may have written that value, or nothing.
func (e *Env) Repoison() (again bool, err error) {
	survived, err := Any(e.Group, e.poisonSurvived)
	if err != nil || !survived || e.poison == len(poisons)-1 {
		return false, err
	}
	e.poison++
	e.poisonSurvived = false
	return true, nil
}
