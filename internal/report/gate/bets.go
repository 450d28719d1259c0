package gate

import "math"

// This file holds testing by betting. A stake of 1 is bet on a claim at even odds,
// round after round. If the claim wins a round with probability at most ½, then the
// wealth is a supermartingale, and by Ville's inequality it ever reaches x with
// probability at most 1/x, however often it is looked at. The wealth is therefore
// the evidence for the claim.

// A strategy stakes a fixed share of the wealth in each round. Its fields are the
// logarithms of the factors by which the wealth then changes.
type strategy struct{ won, lost float64 }

// kelly returns the best strategy if a round is won with probability p.
func kelly(p float64) strategy {
	return strategy{won: math.Log(2 * p), lost: math.Log(2 * (1 - p))}
}

// The true probability is unknown, so the stake is shared among these strategies.
var strategies = [...]strategy{kelly(0.6), kelly(0.7), kelly(0.8), kelly(0.9), kelly(0.99)}

// A tally counts the rounds that a claim has won and lost.
type tally struct{ won, lost int }

// evidence returns what a stake of 1 on the claim has grown to.
func (t tally) evidence() float64 {
	wealth := 0.0
	for _, s := range strategies {
		wealth += math.Exp(float64(t.won)*s.won + float64(t.lost)*s.lost)
	}
	return wealth / float64(len(strategies))
}

// A band selects the rounds whose two sides differ by a factor between low and
// high. That does not depend on which side was the slower, so for equal commands
// a round in a band is still a fair coin.
type band struct{ low, high float64 }

func (b band) holds(factor float64) bool { return !(factor <= b.low || factor > b.high) }

// A bet is a stake that is shared equally among bands. It has a tally for each.
type bet []tally

// betAbove bets, in each band, that the ratios are above a centre.
func betAbove(centre float64, ratios []float64, bands []band) bet {
	tallies := make(bet, len(bands))
	for _, ratio := range ratios {
		factor := max(ratio/centre, centre/ratio)
		for i, band := range bands {
			if !band.holds(factor) {
				continue
			}
			if ratio > centre {
				tallies[i].won++
			} else {
				tallies[i].lost++
			}
		}
	}
	return tallies
}

// opposite returns the bet on the opposite claim.
func (b bet) opposite() bet {
	opposite := make(bet, len(b))
	for i, t := range b {
		opposite[i] = tally{won: t.lost, lost: t.won}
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
// the odds, if the claim goes on winning its present share. The factor is infinite
// if so many rounds would be of no use.
func (b bet) growthTo(odds float64) float64 {
	const mostGrowth = 200
	grown := make(bet, len(b))
	for factor := 1.0; factor <= mostGrowth; factor *= 1.05 {
		for i, t := range b {
			grown[i] = tally{won: int(factor * float64(t.won)), lost: int(factor * float64(t.lost))}
		}
		if grown.evidence() >= odds {
			return factor
		}
	}
	return math.Inf(1)
}
