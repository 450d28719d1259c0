// Package worker runs cases in processes of their own, so that a crash or a
// hang costs one case.
//
// The coordinator's side is [Start], which gives a [Process]. The other side is
// [Serve], which the same binary enters when its first argument is [Command].
// They exchange frames over the standard streams of rank 0: lines that hold a
// marker and then JSON, among whatever libraries and launchers print. In a job
// that the user started there is no such process, and a [Rank] takes requests
// directly.
package worker

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// Command is the first argument of a worker.
const Command = "worker"

// A Spec is what a worker is for. It travels as its second argument, because a
// launcher may not pass the environment on.
type Spec struct {
	Impl, Label string
	Config      bench.Config
	// Threads is 0 for all.
	Threads int
	// Ranks is 0 for a worker that joins no job.
	Ranks int
	// Settings are variables, each as NAME=value, that the library is to find in its environment.
	Settings []string `json:",omitempty"`
	// Survey asks for the library's algorithms.
	Survey bool `json:",omitempty"`
}

// SpecOf returns the spec of a worker that loads a target and joins no job.
func SpecOf(t *sweep.Target) Spec { return Spec{Impl: t.Impl.Name, Label: t.Label, Config: t.Config} }

// encode gives one word that no shell or launcher takes apart.
func (s Spec) encode() string {
	text, _ := json.Marshal(s)
	return base64.RawURLEncoding.EncodeToString(text)
}

func decodeSpec(word string) (s Spec, err error) {
	text, err := base64.RawURLEncoding.DecodeString(word)
	if err == nil {
		err = json.Unmarshal(text, &s)
	}
	return s, err
}

// Hello is a worker's first frame.
type Hello struct {
	Info bench.Info
	// Places has an entry for each rank.
	Places []Place `json:"-"`
	// Algorithms answers a survey.
	Algorithms []bench.Algorithm `json:"-"`
	// ExcessThreads is set if the worker is to use more threads than it has CPUs.
	ExcessThreads bool `json:",omitempty"`
	// SlurmJob is the number of the job that rank 0 runs in, if it does.
	SlurmJob string `json:",omitempty"`
	// Leftovers lists the files that rank 0 may leave behind.
	Leftovers []string `json:",omitempty"`
	// Missing or Error says why the worker cannot serve.
	Missing *bench.Missing `json:",omitempty"`
	Error   string         `json:",omitempty"`

	// team is the last one that was asked for, and placement what it is for.
	team      *Team
	placement bench.Placement
}

// MaxRequest is the most bytes of tasks in a request, since MPICH's launcher
// dies on a backlog of input.
const MaxRequest = 30 << 10

// A Request asks for some cases. Each gets one [Reply], in order.
type Request struct {
	Tasks []Task
	Method
	// Quit ends the worker in good order.
	Quit bool `json:",omitempty"`
}

// A Method says how the cases of a request are run.
type Method struct {
	Seed uint64
	// Sample is how long to measure each case; 0 checks it, untimed.
	Sample time.Duration `json:",omitempty"`
	// Thorough also verifies a timed case's first call and its companions.
	Thorough bool `json:",omitempty"`
	// Together is set by [Together]. A sample then starts on the coordinator's word.
	Together bool `json:",omitempty"`
	// Soak fills the sample with single calls, and verifies every one.
	Soak bool `json:",omitempty"`
}

// Sampling returns the whole seconds that a short call's sample may take: twice
// its length with the resets, and as much again to find a rank that lags.
func (m Method) Sampling() time.Duration { return (4 * m.Sample).Round(time.Second) }

// A Task is one case of a request.
type Task struct {
	Name string
	// Limit is the case's time-out.
	Limit time.Duration
	// Placement chooses the case's ranks among the job's. It is zero for all of them.
	Placement bench.Placement `json:",omitzero"`
	// Calls is how many calls of a timed case must be verified one by one, if a call
	// takes less than [ShortCall]. Others are verified as the time allows.
	Calls int `json:",omitempty"`
	// Pairs, if there are any, run the case at once, each by itself. They have no rank in common.
	Pairs []Pair `json:",omitempty"`
	// Assumed lists the known faults that the case is to allow for.
	Assumed bench.Assumptions `json:",omitempty"`
	// Controls force the case's algorithm.
	Controls []bench.Control `json:",omitempty"`
}

// Size returns the bytes that the task adds to a request.
func (t Task) Size() int {
	text, _ := json.Marshal(t)
	return len(text) + 1
}

// A Status is the outcome of a case.
type Status string

// The statuses. Only the harness gives Known. Error is no verdict: hpcbench or
// the environment is at fault, or the evidence falls short.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Crash   Status = "crash"
	Timeout Status = "timeout"
	Error   Status = "error"
	Known   Status = "known"
	Skip    Status = "skip"
)

// Failed reports whether the status makes the exit status 1.
func (s Status) Failed() bool { return s == Fail || s == Crash || s == Timeout }

// A Verdict is a status and the evidence for it.
type Verdict struct {
	Status Status
	// Property is the same for all cases with one cause. It names no path or host.
	Property string `json:",omitempty"`
	Detail   string `json:",omitempty"`
}

// Unconfirmed returns what is left of a doubtful verdict that did not recur.
func Unconfirmed(v Verdict) Verdict {
	return Verdict{Error, v.Property + ", but only once", v.Detail + "\nIt did not recur, so the machine may be the cause as well as the library."}
}

// A Sample is one measurement of a case.
type Sample struct {
	Iterations  int
	Nanoseconds float64       // an iteration, on the slowest rank
	Plan        time.Duration `json:",omitempty"`
	// Measured is the time that the timed batches took.
	Measured time.Duration
	// Verified counts the calls whose results were verified one by one.
	Verified int
	// Laggard names the ranks that took over twice as long as the median rank.
	Laggard string `json:",omitempty"`
	// GPU is the worst state of the case's GPUs at the end of the timed batches.
	GPU bench.Reading `json:",omitzero"`
	// EachGPU has the nanoseconds of an iteration on each GPU, if all were at work at once.
	EachGPU []float64 `json:",omitempty"`
}

// A Reply is the outcome of one task.
type Reply struct {
	Verdict
	Sample Sample `json:",omitzero"`
	// Last is set if the worker is gone, and serves no further task.
	Last bool `json:"-"`
	// Doubtful is set for a time-out, a death by a signal from outside, and an error
	// that a lost rank would cause. Such a verdict is the library's only if it recurs.
	Doubtful bool `json:"-"`
	// Suspended is set for a time-out of a worker that was found suspended.
	Suspended bool `json:"-"`
	// Pairs has the reply of each of the task's pairs, unless the worker is gone.
	Pairs []Reply `json:"-"`
	// Busy lists, for a time-out, the ranks that were not resting after their part.
	Busy []int `json:"-"`
}

// A frame is one line from a worker, with one field set. Rank 0 sends all but Abort.
type frame struct {
	Place *Place `json:",omitempty"` // one for each rank, before Hello
	// Algorithm is one of a survey, before Hello. All of them would be too long for one frame.
	Algorithm *bench.Algorithm `json:",omitempty"`
	Hello     *Hello           `json:",omitempty"`
	Pair      *Reply           `json:",omitempty"` // one for each of a task's pairs, before Reply
	Reply     *Reply           `json:",omitempty"`
	// Preparing starts slow work that is outside the time-out, or ends it with "".
	Preparing *string `json:",omitempty"`
	Abort     *abort  `json:",omitempty"`
}

// An abort is the last word of a rank that cannot go on.
type abort struct {
	Verdict
	Rank int // among those of the case, or of the job if pairs run it
}

// The markers differ so that a terminal's echo of a request is not taken for a frame.
const (
	requestMarker = "@hpcbench-request "
	frameMarker   = "@hpcbench-frame "
)

// send writes a message in one write, which keeps it whole among others' output.
func send[T Request | frame](w io.Writer, marker string, message T) error {
	text, err := json.Marshal(message)
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", marker, text)
	}
	return err
}

// receive finds the message in a line, which a launcher may have put text around.
func receive[T Request | frame](line []byte, marker string) (message T, ok bool) {
	_, text, found := bytes.Cut(line, []byte(marker))
	return message, found && json.NewDecoder(bytes.NewReader(text)).Decode(&message) == nil
}
