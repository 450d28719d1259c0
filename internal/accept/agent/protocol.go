// Package agent is the part of hpcbench accept that runs on each host.
//
// An agent is the same binary, started with the argument [Command]. It reads requests on
// its standard input and writes messages to its standard output, each a line of JSON. It
// has a harness run the cases, and so loads no library itself. What it sends has a size
// that does not grow with the cases.
package agent

import (
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

const (
	// Command is the first argument of an agent.
	Command = "agent"
	// Marker starts each message, which tells it from what a launcher or a login prints.
	Marker = "@hpcbench-agent "
	// Heartbeat is the longest time between two messages.
	Heartbeat = 4 * time.Second
	// LongestLine is the most bytes of a request or a message.
	LongestLine = 64 << 20
)

// CPUs stands in place of a GPU's number for what runs on the host's processors.
const CPUs = -1

// AllGPUs stands in place of a GPU's number for all that a host has.
const AllGPUs = -1

// A Request has one field set. An empty one asks for a heartbeat, even of a busy agent.
type Request struct {
	Setup *Setup `json:",omitempty"`
	Check *Check `json:",omitempty"`
	Round *Round `json:",omitempty"`
	Load  *Load  `json:",omitempty"`
}

// Setup is the first request. It is answered with an [Inventory].
type Setup struct {
	// Paths are those of [sweep.Libraries], and Labels the implementations to look for.
	Paths  map[string][]string
	Labels []string
	// GPU is the one to use, or [AllGPUs].
	GPU     int
	Seed    uint64
	Timeout time.Duration
	Verbose bool
	// Env holds the variables that a remote shell does not pass on, as NAME=value.
	Env []string
}

// A Check asks for a check of some implementations, each as far as the host has it.
type Check struct {
	Labels        []string
	Suites, Names []string
	Settings      []sweep.Setting
	Preset        bench.Preset
	// Budget, if positive, is the time after which the remaining cases are left.
	Budget time.Duration
}

// A Round asks for one sample of some cases.
type Round struct {
	// Cases holds their names by the number of a GPU, or by [CPUs].
	Cases  map[int][]string
	Sample time.Duration
	// Continues is as in [harness.Schedule].
	Continues bool
}

// A Load asks for verified work on every core and every GPU.
type Load struct {
	// CoreCase and GPUCase are "" where nothing is to run.
	CoreCase, GPUCase string
	Duration          time.Duration
	Seed              uint64
	// Retrial keeps to one seed, and ends once a core or a GPU has been wrong [Recurrent] times.
	Retrial bool
}

// Recurrent is how many wrong results of one core or GPU need no further trial.
const Recurrent = 3

// A Message is an answer, a part of one, a remark, or a heartbeat if it is empty.
type Message struct {
	Say string `json:",omitempty"`
	// Done ends the answer to a request.
	Done  bool   `json:",omitempty"`
	Error string `json:",omitempty"`

	Inventory *Inventory `json:",omitempty"`
	Checked   []Checked  `json:",omitempty"`
	Timings   []Timing   `json:",omitempty"`
	Points    []Point    `json:",omitempty"`
	// Endured is all of the load so far.
	Endured *Endured `json:",omitempty"`
}

// An Inventory says what a host is and has.
type Inventory struct {
	// Hostname may differ from the scheduler's name for the host.
	Hostname    string
	CPU, Kernel string
	// Cores counts the CPUs that the agent may use. Machine has those of the job's poorest host.
	Cores   int
	Machine bench.Machine
	// Libraries has those that are present or broken, once for each GPU that they run on.
	Libraries []Library
}

// A Library is an implementation as a host has it.
type Library struct {
	Label string
	GPU   int // or [CPUs]
	bench.Info
	// Broken says why a library that is present does not load.
	Broken string `json:",omitempty"`
}

// A Timing is a verified sample of a case.
type Timing struct {
	Case   string
	GPU    int // or [CPUs]
	Sample worker.Sample
}

// A Point is the speed of a host's median core, or of one GPU, in an interval of a load.
type Point struct {
	GPU int // or [CPUs]
	// Seconds is the end of the interval, and Nanoseconds the time of a call in it.
	Seconds, Nanoseconds float64
	bench.Reading
}

// Endured is what a host has done under load.
type Endured struct {
	Cores, GPUs int
	// Calls counts those that were verified.
	Calls  int
	Faults []Fault `json:",omitempty"`
	// Unjudged says why some core or GPU has gone without a verdict, if one has.
	Unjudged string `json:",omitempty"`
}

// A Fault is the wrong results, crashes and hangs of one core or GPU under load.
type Fault struct {
	// Number is that of the GPU, or else that of the CPU as the kernel counts them.
	OnGPU  bool
	Number int
	// Wrong counts the failures among its Calls.
	Wrong, Calls int
	// Seed and Detail are those of the first failure.
	Seed   uint64
	Detail string
}
