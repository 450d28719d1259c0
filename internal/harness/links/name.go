package links

import (
	"regexp"
	"slices"
	"strings"
)

// A Name is that of a link's samples in a results file.
type Name struct {
	// Case ends in its ranks and nodes.
	Case     string
	From, To string
	Stage    Stage
}

// placement ends the name of every case between two hosts. It stays last, because benchstat
// would read a name that ends in node-07 as node with GOMAXPROCS 7.
const placement = "/ranks=2/nodes=2"

var (
	notAllowedInName = regexp.MustCompile(`[\s/=,]`)
	linkParts        = regexp.MustCompile(`/from=([^/]+)/to=([^/]+)(?:/again=([^/]+))?$`)
)

// String spells the name, as in Transfer/impl=mpi/call=stream/n=65536/from=a/to=b/again=alone/ranks=2/nodes=2.
func (n Name) String() string {
	before, after, _ := strings.Cut(n.Case, placement)
	parts := "/from=" + notAllowedInName.ReplaceAllString(n.From, "_") + "/to=" + notAllowedInName.ReplaceAllString(n.To, "_")
	if n.Stage != Together {
		parts += "/again=" + string(n.Stage)
	}
	return before + parts + placement + after
}

// ParseName is the inverse of [Name.String]. It reports whether a text is a link's name.
func ParseName(text string) (Name, bool) {
	before, after, placed := strings.Cut(text, placement)
	if !placed {
		return Name{}, false
	}
	parts := linkParts.FindStringSubmatch(before)
	if parts == nil {
		return Name{}, false
	}
	n := Name{Case: strings.TrimSuffix(before, parts[0]) + placement + after, From: parts[1], To: parts[2], Stage: Together}
	if parts[3] != "" {
		n.Stage = Stage(parts[3])
	}
	return n, n.From != n.To && slices.Contains(Stages, n.Stage)
}
