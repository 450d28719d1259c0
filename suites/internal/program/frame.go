package program

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// A Frame is what all programs have in common. Beside the result, a program checks only
// the property that failed, so that it stays short.
type Frame struct {
	bench.Failure
	// Ranks is 0 for a program without MPI.
	Ranks int
	// Rounds is how many times the call is made. If there are several, the variable turn counts them.
	Rounds int
	// Slots is how many calls are in progress at once. If there are several, the variable slot counts them.
	Slots int
	// Callers is how many threads run the whole program at once.
	Callers int
	// Unit is the bytes by which align=element moves a buffer.
	Unit int
	// GPU is set if the buffers are CUDA's managed memory.
	GPU bool
	// Split and Self choose the communicator of an MPI program, which is otherwise MPI_COMM_WORLD.
	// Split spells the colour and the key for MPI_Comm_split, and Self stands for MPI_COMM_SELF.
	Split string
	Self  bool
}

// NewFrame returns the frame of a failure, with one slot and one caller.
func NewFrame(f bench.Failure) Frame {
	return Frame{Failure: f, Ranks: f.Case.Ranks(), Rounds: f.Case.Repeat(), Slots: 1, Callers: 1, Unit: 1}
}

func (f *Frame) frame() *Frame { return f }

// SetCallers has some threads run the program at once. They repeat the call, since one
// call alone may not meet that of another thread.
func (f *Frame) SetCallers(callers int) {
	const leastRounds = 20
	f.Callers = callers
	if callers > 1 {
		f.Rounds = max(f.Rounds, leastRounds)
	}
}

// Number returns the number that the first group of a pattern matches in the failure's detail, or 0.
func (f *Frame) Number(pattern string) int {
	match := regexp.MustCompile(pattern).FindStringSubmatch(f.Detail)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(match[1]) // A number that is too large is no index of a case.
	return n
}

// Comm spells the communicator.
func (f *Frame) Comm() string {
	switch {
	case f.Self:
		return "MPI_COMM_SELF"
	case f.Split != "":
		return "comm"
	}
	return "MPI_COMM_WORLD"
}

// Slot spells the subscript of what each slot has for itself.
func (f *Frame) Slot() string { return f.ifSlots("[slot]") }

// EachSlot spells the size with which that is declared.
func (f *Frame) EachSlot() string { return f.ifSlots(fmt.Sprintf("[%d]", f.Slots)) }

// ForSlots starts a loop over the slots.
func (f *Frame) ForSlots() string {
	return f.ifSlots(fmt.Sprintf("for (int slot = 0; slot < %d; slot++) {", f.Slots))
}

// EndSlots ends it.
func (f *Frame) EndSlots() string { return f.ifSlots("}") }

func (f *Frame) ifSlots(text string) string {
	if f.Slots > 1 {
		return text
	}
	return ""
}

// Call spells the number of the present call, among those of all rounds and slots.
func (f *Frame) Call() string {
	if f.Rounds == 1 {
		return Plus(f.ifSlots("slot"), "0")
	}
	return Plus(Times("turn", f.Slots), f.ifSlots("slot"))
}

// Guards reports whether the call wrote outside a buffer.
func (f *Frame) Guards() bool { return f.Property == "guard zones" }

// Freezes reports whether the call changed an input.
func (f *Frame) Freezes() bool { return f.Property == "inputs unchanged" }

// Modes reports whether the library changed the thread's floating-point modes.
func (f *Frame) Modes() bool {
	return f.Property == "floating-point modes unchanged" || f.Property == "subnormal numbers are kept"
}

// Fenced reports whether a buffer ends at a page without access.
func (f *Frame) Fenced() bool { return f.Case.Align() == bench.AlignFence && !f.GPU }

// Offset returns the bytes from a cache line to the start of a buffer.
func (f *Frame) Offset() int {
	offset := 0
	if f.Guards() {
		offset = f.GuardBytes()
	}
	if f.Case.Align() == bench.AlignElement {
		offset += f.Unit
	}
	return offset
}

// MostBuffers bounds the buffers that a program allocates.
func (f *Frame) MostBuffers() int { return 8 * (f.Slots + f.Rounds) * f.Callers }

// GuardBytes returns the size of a guard zone.
func (*Frame) GuardBytes() int { return bench.GuardBytes }

// Seconds returns how long the program waits for a library that hangs, or 0.
func (f *Frame) Seconds() int { return int(math.Ceil(f.Hang.Seconds())) }

// GrantsOne reports whether OpenMP is to grant a single thread.
func (f *Frame) GrantsOne() bool {
	granted, _ := f.Case.Lookup("granted")
	return granted == "one"
}

// Device returns the number of the GPU.
func (f *Frame) Device() int {
	if number, named := f.Case.Device(); named {
		return number
	}
	return f.Config.Device
}

// Setenvs spells the statements that force the case's algorithm.
func (f *Frame) Setenvs() string {
	var lines []string
	for _, setting := range f.Settings {
		name, value, _ := strings.Cut(setting, "=")
		lines = append(lines, fmt.Sprintf("setenv(%q, %q, 1);", name, value))
	}
	return strings.Join(lines, "\n")
}

var mpiFunction = regexp.MustCompile(`\bMPIX?_[A-Z][a-z]\w+`)

// checkRefusal has the program look at the status of the MPI function that returned an
// error. MPI ends a program on an error, but only if the library calls its handler.
func (f *Frame) checkRefusal(text string) string {
	function := mpiFunction.FindString(f.Detail)
	if !f.Refused || function == "" {
		return text
	}
	return regexp.MustCompile(`(?m)^\s*(`+function+`\(.*\));$`).ReplaceAllString(text, "check($1);")
}
