package compare

import (
	"math"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report/chart"
)

// A device is the CPUs of a machine, or its GPU.
type device struct {
	machine *Machine
	gpu     bool
}

// cacheRulers returns a ruler for each device that has a curve, and whose caches are known.
func (p plotter) cacheRulers(curves []curve) []chart.Ruler {
	var rulers []chart.Ruler
	for d, own := range groupBy(curves, func(c curve) device { return device{c.first().machine, c.first().gpu} }).all {
		levels := d.machine.caches(d.gpu)
		i := slices.IndexFunc(own, func(c curve) bool { return p.growth(c).known() })
		if levels == nil || i < 0 {
			continue
		}
		growth := p.growth(own[i])
		ruler := p.newRuler(d)
		for _, level := range levels {
			ruler.Ranges = append(ruler.Ranges, chart.Range{Name: level.level, Detail: binarySize(level.bytes), End: growth.sizeAt(level.bytes)})
		}
		// Memory begins where the scorecard stops saying "in cache".
		last := &ruler.Ranges[len(ruler.Ranges)-1]
		last.End = max(last.End, growth.sizeAt(capacity(levels)))
		ruler.Ranges = append(ruler.Ranges, chart.Range{Name: "memory"})
		rulers = append(rulers, ruler)
	}
	return rulers
}

func (p plotter) newRuler(d device) chart.Ruler {
	machine := slices.Index(p.machines, d.machine)
	ruler := chart.Ruler{Style: chart.Style{Colour: chart.Grey, Pattern: machine}}
	if len(p.machines) > 1 {
		ruler.Label = d.machine.Label
	}
	if d.gpu {
		ruler.Label = strings.TrimSpace(ruler.Label + " GPU")
	}
	if p.coloursMachines() {
		ruler.Colour = machine
	}
	return ruler
}

// A growth is how a footprint grows with n. It is a power of n, through two points.
type growth struct{ size, footprint, power float64 }

func (p plotter) growth(c curve) growth {
	small, _ := c.first().size()
	large, _ := c.last().size()
	least := p.scorecard.Footprint(c.first().recorded())
	most := p.scorecard.Footprint(c.last().recorded())
	return growth{size: large, footprint: most, power: math.Log(most/least) / math.Log(large/small)}
}

// known is false if a footprint is not known, or the curve is one point.
func (g growth) known() bool { return g.power > 0.1 && !math.IsInf(g.power, 1) }

func (g growth) sizeAt(footprint float64) float64 {
	return g.size * math.Pow(footprint/g.footprint, 1/g.power)
}
