package links

import (
	"cmp"
	"slices"

	"github.com/hpcbench/hpcbench/internal/stats"
)

// A Way says in which direction a host or a link is slow.
type Way string

// The ways. A link that is slow one way is Sending, from the first of its hosts to the second.
const (
	BothWays  Way = "both"
	Sending   Way = "sending"
	Receiving Way = "receiving"
)

// A Finding is a slow host, or a slow link between hosts that are not slow.
type Finding struct {
	Case string
	// Hosts has one name for a host, and two for a link.
	Hosts []string
	Way   Way
	// Time is the median of its samples alone, and Usual that of a healthy link, in nanoseconds.
	Time, Usual float64
	// Ratio is Time over Usual.
	Ratio float64
}

// A Verdict is what a matrix shows.
type Verdict struct {
	// Usual is the time of a healthy link, in nanoseconds. It is 0 if no link has a time.
	Usual float64
	// Findings has the hosts and then the links, each with the slowest first.
	Findings []Finding
	// Unsettled counts the suspects that have too few samples to be named or cleared.
	Unsettled int
	// Cleared counts the links that were slow together with others, and not when measured again.
	Cleared int
}

// Judge names the slow hosts and links.
//
// A host is slow if none of its links in one direction was ever fast, and it stayed slow alone
// with several partners that are fast with others. A link is slow if it was never fast, stayed
// slow alone, and neither of its hosts accounts for that.
func (m *Matrix) Judge(limits Limits) Verdict {
	j := m.judge(limits)
	return Verdict{Usual: j.usual, Findings: j.findings(), Unsettled: len(j.wanted), Cleared: j.cleared()}
}

// A port is one direction of a host's connection.
type port struct {
	host int
	way  Way
}

func (p Pair) ports() [2]port { return [2]port{{p.From, Sending}, {p.To, Receiving}} }

// facing returns the port at the other end of one of this port's links.
func (p port) facing(link *Link) port {
	if p.way == Sending {
		return port{link.To, Receiving}
	}
	return port{link.From, Sending}
}

type judgement struct {
	standard
	matrix *Matrix
	// links are those with times, the slowest first.
	links []*Link
	// byPort has the links of each port, the fastest first.
	byPort map[port][]*Link

	// accounted holds the ports that are slow or may be, and so account for their links.
	accounted map[port]bool
	// slowPorts and slowLinks have the samples that prove each to be slow.
	slowPorts map[port][]float64
	slowLinks map[Pair][]float64
	// wanted has the pair to measure next for each open suspect: hosts first, and the worst first.
	wanted []Pair
}

func (m *Matrix) judge(limits Limits) *judgement {
	j := &judgement{
		standard: m.standard(limits), matrix: m, links: m.Timed(), byPort: map[port][]*Link{},
		accounted: map[port]bool{}, slowPorts: map[port][]float64{}, slowLinks: map[Pair][]float64{},
	}
	slices.SortStableFunc(j.links, func(a, b *Link) int { return cmp.Compare(b.Best(), a.Best()) })
	for _, link := range slices.Backward(j.links) {
		for _, p := range link.ports() {
			j.byPort[p] = append(j.byPort[p], link)
		}
	}
	for _, link := range j.links {
		for _, p := range link.ports() {
			if j.byPort[p][0] == link {
				j.judgePort(p)
			}
		}
	}
	for _, link := range j.links {
		j.judgeLink(link)
	}
	return j
}

func (j *judgement) wasEverFast(p port) bool { return j.isFast(j.byPort[p][0].Best()) }

// witnesses returns the fastest links of a port to others that have been fast. If these
// are slow, then so are the rest.
func (j *judgement) witnesses(p port) []*Link {
	const most = 3
	var links []*Link
	for _, link := range j.byPort[p] {
		if j.wasEverFast(p.facing(link)) {
			links = append(links, link)
		}
	}
	return links[:min(len(links), most)]
}

func (j *judgement) judgePort(p port) {
	if j.wasEverFast(p) {
		return
	}
	witnesses := j.witnesses(p)
	if len(witnesses) < 2 {
		return // One partner cannot tell the host from the link.
	}
	var alone []float64
	for _, link := range j.byPort[p] {
		alone = append(alone, link.Times(Alone)...)
	}
	if len(alone) > 0 && !j.isSlow(slices.Min(alone)) {
		return
	}
	j.accounted[p] = true
	leastTried := slices.MinFunc(witnesses, func(a, b *Link) int { return len(a.Times(Alone)) - len(b.Times(Alone)) })
	if j.isProved(alone) && len(leastTried.Times(Alone)) > 0 {
		j.slowPorts[p] = alone
	} else {
		j.wanted = append(j.wanted, leastTried.Pair)
	}
}

func (j *judgement) judgeLink(link *Link) {
	ports := link.ports()
	if !j.isSlow(link.Best()) || j.accounted[ports[0]] || j.accounted[ports[1]] {
		return
	}
	alone := link.Times(Alone)
	if j.isProved(alone) {
		j.slowLinks[link.Pair] = alone
	} else {
		j.wanted = append(j.wanted, link.Pair)
	}
}

func (j *judgement) cleared() (links int) {
	for _, link := range j.links {
		together := link.Times(Together)
		if !j.isSlow(link.Best()) && len(together) > 0 && j.isSlow(slices.Min(together)) {
			links++
		}
	}
	return links
}

// findings joins the two directions of each slow host and link.
func (j *judgement) findings() []Finding {
	var all []Finding
	for host := range j.matrix.Hosts {
		sending := j.slowPorts[port{host, Sending}]
		receiving := j.slowPorts[port{host, Receiving}]
		if sending != nil || receiving != nil {
			all = append(all, j.finding(sending, receiving, host))
		}
	}
	for _, link := range j.links {
		forth := j.slowLinks[link.Pair]
		back := j.slowLinks[link.reversed()]
		if forth != nil && (back == nil || link.From < link.To) {
			all = append(all, j.finding(forth, back, link.From, link.To))
		}
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Or(len(a.Hosts)-len(b.Hosts), cmp.Compare(b.Ratio, a.Ratio)) })
	return all
}

func (j *judgement) finding(sending, receiving []float64, hosts ...int) Finding {
	f := Finding{Case: j.matrix.Case, Way: BothWays, Time: stats.Median(slices.Concat(sending, receiving)), Usual: j.usual}
	f.Ratio = f.Time / f.Usual
	for _, host := range hosts {
		f.Hosts = append(f.Hosts, j.matrix.Hosts[host])
	}
	switch {
	case j.matrix.IsLatency(): // A round trip has no direction.
	case receiving == nil:
		f.Way = Sending
	case sending == nil:
		f.Way = Receiving
	}
	return f
}
