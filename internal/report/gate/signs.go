package gate

import (
	"fmt"
	"math"
)

// The odds at which the gate of two commands decides. By Ville's inequality,
// the evidence for a false claim ever reaches x with probability at most 1/x,
// however often it is looked at.
const (
	// alarmOdds, times the number of measures, is needed for "slower at all".
	alarmOdds = 300
	// thresholdOdds is needed for "beyond the threshold" or "within it".
	thresholdOdds = 40
	// leaningOdds proves nothing, but is reason to go on sampling.
	leaningOdds = 2
)

const (
	// clearingRounds is the fewest rounds in which a measure can pass. A slowdown in a
	// third of the samples stays out of sight for so long once in 3,300 gates.
	clearingRounds = 20
	// noiseRounds is the fewest rounds after which a slower mean can count as noise.
	noiseRounds = 100
	// Bursts hide an intermittent slowdown, so each round in which the old side
	// took over twice as long adds burstRounds to those that a measure needs to pass, up to stormRounds.
	burstRounds = 4
	stormRounds = 150
)

// A tally counts the rounds that spoke for a claim and against it.
type tally struct{ pro, con int }

// A bettor's wealth changes by a factor with each round. These are the logarithms.
type bettor struct{ won, lost float64 }

// believing returns the best bettor if a round is won with probability p.
func believing(p float64) bettor { return bettor{math.Log(2 * p), math.Log(2 * (1 - p))} }

var bettors = [...]bettor{believing(0.6), believing(0.7), believing(0.8), believing(0.9), believing(0.99)}

// evidence is what a stake of 1 has grown to by betting on the claim at even
// odds, round after round. The stake is shared among the bettors. If a round is
// won with probability at most ½, then the wealth is a supermartingale.
func (t tally) evidence() float64 {
	wealth := 0.0
	for _, b := range bettors {
		wealth += math.Exp(float64(t.pro)*b.won + float64(t.con)*b.lost)
	}
	return wealth / float64(len(bettors))
}

// A band selects the rounds whose two sides differ by a factor between low and
// high. That does not depend on which side was the slower, so for equal commands
// a round in a band is still a fair coin.
type band struct{ low, high float64 }

// calmBands show a shift of all samples. On a busy machine, the rounds that no
// burst has hit show it far sooner than all rounds do.
func calmBands(limit float64) []band {
	return []band{{1, math.Inf(1)}, {1, 1.1 * limit}, {1, 1.25 * limit}}
}

// wideBands show a large slowdown in part of the samples. The two that have an
// upper end see it past a machine's still larger bursts.
func wideBands(limit float64) []band {
	return []band{{limit * limit, math.Inf(1)}, {1.25, math.Inf(1)}, {2, math.Inf(1)}, {1.5, 5}, {5, 20}}
}

// hugeBand holds the rounds that the wide bands see only among a machine's small
// bursts. It proves no regression, but keeps a slower mean from counting as noise.
var hugeBand = band{20, math.Inf(1)}

// A bet is a stake that is shared equally among tallies.
type bet []tally

// betAbove bets, in each band, that the ratios are above a centre.
func betAbove(centre float64, ratios []float64, bands []band) bet {
	b := make(bet, len(bands))
	for _, r := range ratios {
		distance := max(r/centre, centre/r)
		for i, in := range bands {
			switch {
			case distance <= in.low || distance > in.high:
			case r > centre:
				b[i].pro++
			default:
				b[i].con++
			}
		}
	}
	return b
}

func (b bet) opposite() bet {
	opposite := make(bet, len(b))
	for i, t := range b {
		opposite[i] = tally{t.con, t.pro}
	}
	return opposite
}

func (b bet) evidence() float64 {
	wealth := 0.0
	for _, t := range b {
		wealth += t.evidence()
	}
	return wealth / float64(len(b))
}

// growthTo returns by what factor the rounds must grow for the evidence to reach
// the odds, if the claim goes on winning its present share. It is infinite if
// that is too many rounds to be of use.
func (b bet) growthTo(odds float64) float64 {
	const most = 200
	grown := make(bet, len(b))
	for factor := 1.0; factor <= most; factor *= 1.05 {
		for i, t := range b {
			grown[i] = tally{int(factor * float64(t.pro)), int(factor * float64(t.con))}
		}
		if grown.evidence() >= odds {
			return factor
		}
	}
	return math.Inf(1)
}

// A signTest follows one measure from round to round. It uses only the side of a
// limit on which a round's ratio falls, so that an outlier is worth one round
// and timings may have any distribution.
type signTest struct {
	// medians has the ratio of each round. A command may print several samples of a case.
	medians []float64
	// means has the ratio of the means, for the rounds whose faster side ran at its usual speed.
	means []float64
	// faster has the cost on the faster side of each round.
	faster []float64
	// bursts counts the rounds in which the old side took over twice as long as the new.
	bursts int
	// released is set once the gate has asked for no more rounds of the measure.
	// A command may print more all the same.
	released bool
}

func (s *signTest) observe(round *Measure) {
	medians, means := round.ratios()
	s.medians = append(s.medians, medians)
	// A round in which a burst has hit both sides says little. Leaving it out is
	// blind to which side was the faster, so the coin stays fair.
	faster := min(mean(round.costs(round.Old)), mean(round.costs(round.New)))
	s.faster = append(s.faster, faster)
	recent := s.faster[max(0, len(s.faster)-clearingRounds):]
	if faster <= 2*median(recent) {
		s.means = append(s.means, means)
	}
	if means < 0.5 {
		s.bursts++
	}
}

// seenEnough reports whether the rounds would have shown an intermittent slowdown.
func (s *signTest) seenEnough() bool {
	return len(s.medians) >= min(clearingRounds+burstRounds*s.bursts, stormRounds)
}

// A sequentialMeasure is a measure under the tests for commands.
type sequentialMeasure struct {
	*Measure
	*signTest
	// measures is how many the gate tests, this one included.
	measures int
}

// slowerOdds is what either of the two bets on "slower at all" must reach: each has half of the stake.
func slowerOdds(measures int) float64 { return 2 * alarmOdds * float64(measures) }

func (s sequentialMeasure) calm(centre float64) bet {
	return betAbove(centre, s.medians, calmBands(limit(s.Threshold)))
}

func (s sequentialMeasure) wide(centre float64) bet {
	return betAbove(centre, s.means, wideBands(limit(s.Threshold)))
}

func (s sequentialMeasure) significant(slower bet) bool {
	return slower.evidence() >= slowerOdds(s.measures)
}

// judge gives the verdict that the rounds so far allow. If no more can be had,
// the rule for files holds too: significant, and with a median beyond the threshold.
func (s sequentialMeasure) judge(last bool) {
	bound, rounds := limit(s.Threshold), len(s.medians)
	if rounds > 0 {
		s.Ratio = median(s.medians)
	}
	s.rulesOut = func(ratio float64) bool { return s.calm(ratio).opposite().evidence() >= thresholdOdds }
	intermittent := s.wide(bound).evidence()
	// A busy machine makes some samples a hundred times slower, and their mean
	// never settles. Such a mean is noise if the slow rounds do not lean to the new side.
	sampledLong := rounds >= noiseRounds && s.seenEnough()
	noise := sampledLong && intermittent < leaningOdds
	// Among many cases, some lean by chance. So a mere leaning does not reopen a released
	// measure, nor deny a verdict at the end to one whose old side has met bursts too.
	settled := (s.released || last && sampledLong && s.bursts > 0) && intermittent < thresholdOdds
	s.excused = s.meanBeyond() && !s.medianBeyond() && (noise || settled) && !s.hugeRoundsLean(last)
	switch {
	case s.medianBeyond() && s.significant(s.calm(1)) && (last || s.calm(bound).evidence() >= thresholdOdds):
		s.Verdict = Regression
		s.Detail = fmt.Sprintf("slower in %d of %d rounds", s.calm(1)[0].pro, rounds)
	case intermittent >= thresholdOdds && s.significant(s.wide(1)) && (s.meanBeyond() || s.medianBeyond() || s.costly()):
		s.Verdict = Regression
		s.Detail = s.unevenRounds()
	case s.medianBeyond() || s.meanBeyond() && !s.excused || intermittent >= thresholdOdds && s.costly():
		s.suspect = true
	case s.rulesOut(bound) && (settled || s.seenEnough() && intermittent < leaningOdds && !s.costly()):
		s.Verdict = Pass
	}
	if s.Verdict == Regression {
		s.excused = false
	}
}

// hugeRoundsLean reports whether the new side has too many of the rounds in
// hugeBand for noise. A mere leaning counts only while the measure is being sampled.
func (s sequentialMeasure) hugeRoundsLean(last bool) bool {
	evidence := betAbove(1, s.means, []band{hugeBand}).evidence()
	if s.released || last {
		return evidence >= thresholdOdds
	}
	return evidence >= leaningOdds
}

// costly reports whether the slow rounds of some band would by themselves take
// the mean beyond the threshold. A few bursts on the old side can hide that in the mean itself.
func (s sequentialMeasure) costly() bool {
	bands := wideBands(limit(s.Threshold))
	for i, t := range s.wide(1) {
		share := float64(t.pro-t.con) / float64(len(s.medians))
		if share*(bands[i].low-1) > s.Threshold && t.evidence() >= leaningOdds {
			return true
		}
	}
	return false
}

// leaning reports whether the rounds lean to a slowdown that may be beyond the
// threshold, or are too few for so noisy a machine.
func (s sequentialMeasure) leaning() bool {
	bound := limit(s.Threshold)
	// The calmest rounds are the best guess of which is nearer: no change, or the threshold.
	halfway := s.calm(math.Sqrt(bound))[1]
	steady := (s.calm(1).evidence() >= leaningOdds || halfway.pro > halfway.con) && !s.rulesOut(bound)
	return steady || !s.seenEnough() || s.costly()
}

// doubtful reports whether an undecided measure may hide a slowdown of twice its threshold.
func (s sequentialMeasure) doubtful() bool {
	bound := limit(s.Threshold)
	return !s.rulesOut(bound * bound)
}

// unevenRounds describes the band with the most evidence for an intermittent slowdown.
func (s sequentialMeasure) unevenRounds() string {
	bands := append(wideBands(limit(s.Threshold)), hugeBand)
	tallies := betAbove(1, s.means, bands)
	best := 0
	for i, t := range tallies {
		if t.evidence() >= tallies[best].evidence() {
			best = i
		}
	}
	factor := fmt.Sprintf("over %.3g", bands[best].low)
	if !math.IsInf(bands[best].high, 1) {
		factor = fmt.Sprintf("%.3g to %.3g", bands[best].low, bands[best].high)
	}
	return fmt.Sprintf("%s times slower in %d of %d rounds, and as much faster in %d", factor, tallies[best].pro, len(s.medians), tallies[best].con)
}

// outlook describes an undecided measure, and estimates how many more rounds
// would decide it. That is 0 if no useful number would.
func (s sequentialMeasure) outlook() (state string, more int) {
	bound, rounds := limit(s.Threshold), len(s.medians)
	state = fmt.Sprintf("beyond the threshold in %d of %d rounds", s.calm(bound)[0].pro, rounds)
	var need float64
	switch {
	case s.medianBeyond():
		need = float64(rounds) * s.calm(1).growthTo(slowerOdds(s.measures))
	case s.suspect:
		state = s.unevenRounds()
		need = float64(rounds) * max(s.wide(1).growthTo(slowerOdds(s.measures)), s.wide(bound).growthTo(thresholdOdds))
		if rounds < noiseRounds {
			need = max(min(need, 10*noiseRounds), noiseRounds)
		}
	default:
		need = max(float64(rounds)*s.calm(bound).opposite().growthTo(thresholdOdds), clearingRounds)
	}
	if math.IsInf(need, 1) {
		return state, 0
	}
	return state, max(1, int(math.Ceil(need))-rounds)
}

// leastRounds is the fewest rounds that can show a regression of any size among some measures.
func leastRounds(measures int) int {
	rounds := 1
	// Only the band of all rounds sees a large slowdown.
	for (tally{pro: rounds}).evidence()/float64(len(calmBands(1))) < slowerOdds(measures) {
		rounds++
	}
	return rounds
}
