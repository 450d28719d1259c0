package gate

import (
	"fmt"
	"math"
)

// The evidence at which the gate of two commands decides.
const (
	// alarmOdds, times the number of measures, is needed for "slower at all".
	alarmOdds = 300
	// thresholdOdds is needed for "beyond the threshold" or "within it".
	thresholdOdds = 40
	// leaningOdds proves nothing, but is a reason to go on sampling.
	leaningOdds = 2
)

const (
	// roundsToPass is the fewest rounds in which a measure can pass. A slowdown in a
	// third of the samples stays out of sight for so long once in 3,300 gates.
	roundsToPass = 20
	// A burst is a round in which the old side takes over twice as long as the new.
	// Bursts hide an intermittent slowdown, so each adds roundsPerBurst to the rounds
	// that a measure needs to pass, up to mostRoundsToPass.
	roundsPerBurst   = 4
	mostRoundsToPass = 150
	// roundsToDismissMean is the fewest rounds after which a slower mean can count as noise.
	roundsToDismissMean = 100
)

// shiftBands show a shift of all samples. On a busy machine, the rounds that no
// burst has hit show a shift far sooner than all rounds do.
func shiftBands(limit float64) []band {
	return []band{{1, math.Inf(1)}, {1, 1.1 * limit}, {1, 1.25 * limit}}
}

// These are the places of two bands in [shiftBands].
const (
	allRounds      = 0
	quietestRounds = 1
)

// tailBands show a large slowdown in part of the samples. The two that have an
// upper end see such a slowdown even among a machine's still larger bursts.
func tailBands(limit float64) []band {
	return []band{{limit * limit, math.Inf(1)}, {1.25, math.Inf(1)}, {2, math.Inf(1)}, {1.5, 5}, {5, 20}}
}

// hugeBand holds the rounds that the tail bands see only mixed with a machine's small
// bursts. This band proves no regression, but keeps a slower mean from counting as noise.
var hugeBand = band{20, math.Inf(1)}

// A signTest follows one measure from round to round. It uses only the side of a
// limit on which a round's ratio falls, so that an outlier is worth one round
// and timings may have any distribution.
type signTest struct {
	// medians has the ratio of the medians in each round, since a command may print
	// several samples of a case.
	medians []float64
	// means has the ratio of the means, for the rounds whose faster side ran at its usual speed.
	means []float64
	// faster has the cost on the faster side of each round.
	faster []float64
	// bursts counts the rounds in which the old side took over twice as long as the new.
	bursts int
	// unwanted is set once the gate has asked for no more rounds of the measure.
	// A command may print more all the same.
	unwanted bool
}

func (s *signTest) rounds() int { return len(s.medians) }

// observe adds the values of one round.
func (s *signTest) observe(round *Measure) {
	medians, means := round.ratios()
	s.medians = append(s.medians, medians)
	// A round in which a burst has hit both sides says little. Leaving it out is
	// blind to which side was the faster, so the coin stays fair.
	faster := min(mean(round.costs(round.Old)), mean(round.costs(round.New)))
	s.faster = append(s.faster, faster)
	recent := s.faster[max(0, len(s.faster)-roundsToPass):]
	if faster <= 2*median(recent) {
		s.means = append(s.means, means)
	}
	if means < 0.5 {
		s.bursts++
	}
}

// seenEnough reports whether the rounds would have shown an intermittent slowdown.
func (s *signTest) seenEnough() bool {
	return s.rounds() >= min(roundsToPass+roundsPerBurst*s.bursts, mostRoundsToPass)
}

// A sequentialMeasure is a measure under the tests for commands.
type sequentialMeasure struct {
	*Measure
	*signTest
	// measures is how many the gate tests, this one included.
	measures int
}

// slowerOdds is the evidence that either of the two bets on "slower at all" must
// reach. Each of them has half of the stake.
func slowerOdds(measures int) float64 { return 2 * alarmOdds * float64(measures) }

// shiftAbove bets that all samples are slower by more than a ratio.
func (s sequentialMeasure) shiftAbove(ratio float64) bet {
	return betAbove(ratio, s.medians, shiftBands(s.limit()))
}

// tailAbove bets that part of the samples are slower by more than a ratio.
func (s sequentialMeasure) tailAbove(ratio float64) bet {
	return betAbove(ratio, s.means, tailBands(s.limit()))
}

func (s sequentialMeasure) significant(slower bet) bool {
	return slower.evidence() >= slowerOdds(s.measures)
}

// provedWithin reports whether the rounds show that the median is within a ratio.
func (s sequentialMeasure) provedWithin(ratio float64) bool {
	return s.shiftAbove(ratio).opposite().evidence() >= thresholdOdds
}

// judge gives the verdict that the rounds so far allow. With last set, no more
// rounds can be had.
func (s sequentialMeasure) judge(last bool) {
	if s.rounds() > 0 {
		s.Ratio = median(s.medians)
	}
	s.rulesOut = s.provedWithin
	tailEvidence := s.tailAbove(s.limit()).evidence()
	tailProved := tailEvidence >= thresholdOdds
	tailLeans := !(tailEvidence < leaningOdds)

	// A busy machine makes some samples a hundred times slower, and their mean
	// never settles. Such a mean is noise if the slow rounds do not lean to the new side.
	sampledLong := s.rounds() >= roundsToDismissMean && s.seenEnough()
	evenNoise := sampledLong && !tailLeans
	// Among many cases, some lean by chance. So a mere leaning does not reopen a measure
	// that is no longer wanted. Nor does it deny a verdict at the end to a measure
	// whose old side has met bursts too.
	samplingOver := s.unwanted || last && sampledLong && s.bursts > 0
	tailDismissed := samplingOver && tailEvidence < thresholdOdds
	onlyMeanBeyond := s.meanBeyond() && !s.medianBeyond()
	s.meanIsNoise = onlyMeanBeyond && (evenNoise || tailDismissed) && !s.hugeRoundsLean(last)

	switch {
	case s.shiftProved(last):
		s.Verdict = Regression
		s.Detail = fmt.Sprintf("slower in %d of %d rounds", s.shiftAbove(1)[allRounds].won, s.rounds())
	case tailProved && s.significant(s.tailAbove(1)) && (s.meanBeyond() || s.medianBeyond() || s.tailIsCostly()):
		s.Verdict = Regression
		s.Detail = s.describeTail()
	case s.medianBeyond(), s.meanBeyond() && !s.meanIsNoise, tailProved && s.tailIsCostly():
		s.suspect = true
	case s.rulesOut(s.limit()) && (tailDismissed || s.seenEnough() && !tailLeans && !s.tailIsCostly()):
		s.Verdict = Pass
	}
	if s.Verdict == Regression {
		s.meanIsNoise = false
	}
}

// shiftProved reports whether all samples are slower beyond the threshold. After the
// last round the rule for files is enough: significant, and a median beyond the threshold.
func (s sequentialMeasure) shiftProved(last bool) bool {
	if !s.medianBeyond() || !s.significant(s.shiftAbove(1)) {
		return false
	}
	return last || s.shiftAbove(s.limit()).evidence() >= thresholdOdds
}

// hugeRoundsLean reports whether the new side has too many of the rounds in
// hugeBand for noise. A mere leaning counts only while the measure is being sampled.
func (s sequentialMeasure) hugeRoundsLean(last bool) bool {
	evidence := betAbove(1, s.means, []band{hugeBand}).evidence()
	if s.unwanted || last {
		return evidence >= thresholdOdds
	}
	return evidence >= leaningOdds
}

// tailIsCostly reports whether the slow rounds of some band would by themselves take
// the mean beyond the threshold. A few bursts on the old side can hide that in the mean itself.
func (s sequentialMeasure) tailIsCostly() bool {
	bands := tailBands(s.limit())
	for i, t := range s.tailAbove(1) {
		share := float64(t.won-t.lost) / float64(s.rounds())
		if share*(bands[i].low-1) > s.Threshold && t.evidence() >= leaningOdds {
			return true
		}
	}
	return false
}

// leaning reports whether the rounds lean to a slowdown that may be beyond the
// threshold, or are too few for so noisy a machine.
func (s sequentialMeasure) leaning() bool {
	// The quietest rounds are the best guess of which is nearer: no change, or the threshold.
	halfway := s.shiftAbove(math.Sqrt(s.limit()))[quietestRounds]
	shifted := s.shiftAbove(1).evidence() >= leaningOdds || halfway.won > halfway.lost
	return shifted && !s.rulesOut(s.limit()) || !s.seenEnough() || s.tailIsCostly()
}

// doubtful reports whether an undecided measure may hide a slowdown of twice its threshold.
func (s sequentialMeasure) doubtful() bool { return !s.rulesOut(s.limit() * s.limit()) }

// describeTail describes the band with the most evidence for an intermittent slowdown.
func (s sequentialMeasure) describeTail() string {
	bands := append(tailBands(s.limit()), hugeBand)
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
	return fmt.Sprintf("%s times slower in %d of %d rounds, and as much faster in %d",
		factor, tallies[best].won, s.rounds(), tallies[best].lost)
}

// outlook describes an undecided measure, and estimates how many more rounds
// would decide it. The estimate is 0 if no useful number would.
func (s sequentialMeasure) outlook() (state string, more int) {
	rounds := float64(s.rounds())
	beyond := s.shiftAbove(s.limit())
	state = fmt.Sprintf("beyond the threshold in %d of %d rounds", beyond[allRounds].won, s.rounds())
	var need float64
	switch {
	case s.medianBeyond():
		need = rounds * s.shiftAbove(1).growthTo(slowerOdds(s.measures))
	case s.suspect:
		state = s.describeTail()
		toProveSlower := s.tailAbove(1).growthTo(slowerOdds(s.measures))
		toProveBeyond := s.tailAbove(s.limit()).growthTo(thresholdOdds)
		need = rounds * max(toProveSlower, toProveBeyond)
		if rounds < roundsToDismissMean {
			// The mean may yet turn out to be noise, which takes a known number of rounds.
			need = max(min(need, 10*roundsToDismissMean), roundsToDismissMean)
		}
	default:
		need = max(rounds*beyond.opposite().growthTo(thresholdOdds), roundsToPass)
	}
	if math.IsInf(need, 1) {
		return state, 0
	}
	return state, max(1, int(math.Ceil(need))-s.rounds())
}

// leastRounds is the fewest rounds that can show a regression of any size among some measures.
func leastRounds(measures int) int {
	// Only the band of all rounds sees a large slowdown, and it has only its share of the stake.
	bands := float64(len(shiftBands(1)))
	allWon := tally{won: 1}
	for allWon.evidence()/bands < slowerOdds(measures) {
		allWon.won++
	}
	return allWon.won
}
