package bench

import (
	"errors"
	"regexp"
	"slices"
)

// The axis algorithm, and those of its values that name no algorithm.
const (
	AlgorithmAxis = "algorithm"
	// DefaultAlgorithm leaves the choice to the library.
	DefaultAlgorithm = "default"
	// AllAlgorithms stands for the default, and each algorithm that can make the case's call.
	AllAlgorithms = "all"
)

var algorithmSyntax = regexp.MustCompile(`^\w+(-[A-Za-z]\w*)*$`)

var algorithmAxis = Axis{
	Name:    AlgorithmAxis,
	Doc:     "the algorithm of a collective, by the library's name for it; all is each that the library has",
	Default: DefaultAlgorithm,
	Neutral: true,
	Parse: func(value string) (string, error) {
		if !algorithmSyntax.MatchString(value) {
			return "", errors.New("want all, or the name of an algorithm, such as ring")
		}
		return value, nil
	},
}

// Algorithm returns the case's value on the axis algorithm, which it need not have.
func (c Case) Algorithm() string {
	if value, found := c.Lookup(AlgorithmAxis); found {
		return value
	}
	return DefaultAlgorithm
}

// A Condition is something that an algorithm may need of a call. It ends the
// sentence "The algorithm needs".
type Condition string

// The conditions.
const (
	Commutative     Condition = "an operator that commutes"
	Predefined      Condition = "a predefined operator"
	InPlace         Condition = "a call in place"
	OutOfPlace      Condition = "a call that is not in place"
	TwoRanks        Condition = "two ranks"
	EvenRanks       Condition = "an even number of ranks"
	PowerOfTwoRanks Condition = "a power of two of ranks"
	SeveralHosts    Condition = "several hosts, one of them with several ranks"
	ElementPerRank  Condition = "an element for each rank"
	EqualParts      Condition = "parts of one size"
	OrderedParts    Condition = "parts in the order of ranks, without gaps"
)

// A Collective is the call that a case makes, as far as the choice of an algorithm depends on it.
type Collective struct {
	// Name is that of MPI's function, in lower case and without its prefix: reduce_scatter,
	// ibcast. It is empty for a case that makes no collective call.
	Name  string
	Meets map[Condition]bool
}

// NewCollective returns a call on some ranks and hosts, with the conditions that follow from those.
func NewCollective(name string, blocking bool, p Placement) Collective {
	if !blocking {
		name = "i" + name
	}
	return Collective{Name: name, Meets: map[Condition]bool{
		TwoRanks:        p.Ranks == 2,
		EvenRanks:       p.Ranks%2 == 0,
		PowerOfTwoRanks: p.Ranks&(p.Ranks-1) == 0,
		SeveralHosts:    p.Hosts > 1 && p.Ranks > p.Hosts,
	}}
}

// An Algorithm is one way in which a library can make a collective call.
type Algorithm struct {
	Collective string // as in [Collective.Name]
	Name       string // the value of the axis algorithm
	// Needs lists what the library's documentation or source asks of a call.
	Needs []Condition `json:",omitempty"`
	// Settings are the variables of the environment, each as NAME=value, that force
	// the algorithm in any program.
	Settings []string
	// Site is set if the user's or the site's own settings force it already.
	Site bool `json:",omitempty"`

	// A worker forces the algorithm by having AtStart in its environment, and by writing
	// the Controls for one case. Algorithms with the same AtStart share a worker.
	AtStart  []string  `json:",omitempty"`
	Controls []Control `json:",omitempty"`
	// Batch, if set, is AtStart with an algorithm of each other collective as well. A check
	// tries it first, which saves most launches of a library that has no controls.
	Batch []string `json:",omitempty"`
}

// A Control is a value for one of a library's control variables.
type Control struct {
	Variable string
	Value    int
}

// Unmet returns a condition for which the library rules the algorithm out for a call, or "".
func (a *Algorithm) Unmet(call Collective) Condition {
	i := slices.IndexFunc(a.Needs, func(need Condition) bool { return !call.Meets[need] })
	if i < 0 {
		return ""
	}
	return a.Needs[i]
}

// A Forcer is a library whose algorithms can be chosen.
type Forcer interface {
	// Algorithms asks the library for them, in a process that joins no job.
	Algorithms() ([]Algorithm, error)
	// Force is called by every rank of a group. It returns the group on which the
	// controls hold, until restore is called.
	Force(group Group, controls []Control) (forced Group, restore func() error, err error)
}
