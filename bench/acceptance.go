package bench

// An Acceptance lists the cases by which a machine is accepted, beside those of a check.
type Acceptance struct {
	// Gauges are timed on every host, or on every GPU.
	Gauges []Gauge
	// Collectives are timed on the whole job. Their names leave out ranks and nodes.
	Collectives []Gauge
	// CoreLoad, GPULoad and LinkLoad keep one core, one GPU and all links busy.
	CoreLoad, GPULoad, LinkLoad Gauge
	// Pairwise is the pattern of the cases that show the link between their two ranks.
	Pairwise string
	// Oracles are the implementations that are no part of the machine, and Compiled those
	// that take minutes to build on a new one.
	Oracles, Compiled []string
}

// A Gauge is one thing to measure.
type Gauge struct {
	Name string
	// Cases are the names of cases that measure it. The first whose library is present is taken.
	Cases []string
}
