package bench

// A Scorecard is the short list of figures with which a comparison of machines opens.
// It reads recorded cases by their names, since a file may come from another release.
type Scorecard struct {
	Figures []Figure
	// Footprint returns the bytes of memory that one call works on, which say
	// whether it ran in cache, or 0 if that is not known.
	Footprint func(RecordedCase) float64
}

// A Figure is one row of a scorecard: one operation on one type.
type Figure struct {
	Name string
	// Cases are the names, without impl, of the cases that do this work. An axis
	// that a name leaves out is at its default. The value * takes the largest that a
	// machine has run.
	Cases []string
	// NotOn, if set, is an implementation whose cases of those names are other work.
	NotOn string
	// NamedAxes are those that a cell names where its case spells them.
	NamedAxes []string
	// WholeJob makes a cell name its ranks and hosts, which differ from one machine to the next.
	WholeJob bool
	// Latency shows the time of a call instead of its rate.
	Latency bool
	// OutOfCache marks a figure that is meant to be taken from memory, so that a
	// cell must say if it was not.
	OutOfCache bool
}

// A RecordedCase is a case of a results file.
type RecordedCase struct {
	Suite string
	// Get returns the value of an axis, or "" if the name does not spell it.
	Get func(axis string) string
	// Bytes is what a rate in B/s counts in one call, and 0 for any other rate.
	Bytes float64
}
