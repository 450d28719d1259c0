package slabfft

import "math"

// Tune makes later plans take bands of a few columns, so that small arrays have many
// rounds. They exchange through shared memory or by messages, whatever their size.
func Tune(shared bool) {
	tuned = tuning{band: 1 << 10, shared: math.MaxInt}
	if shared {
		tuned.shared = 0
	}
}

// UsesSharedMemory reports whether any of a plan's exchanges does.
func (p *Plan[In, Out]) UsesSharedMemory() bool {
	for _, c := range p.spread {
		if _, shared := c.exchange.(*sharedBands); shared {
			return true
		}
	}
	return false
}

// TransformLastRound does only the last round of a slab plan's exchange.
func (p *Plan[In, Out]) TransformLastRound(rows []byte) error {
	c := p.spread[0]
	return c.transformRound(rows, c.rounds-1)
}
