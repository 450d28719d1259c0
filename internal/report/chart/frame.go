package chart

import (
	"errors"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/hpcbench/hpcbench/internal/report/document"
)

const (
	// mostMarkedPoints is the most points of a line that get a mark and an interval.
	mostMarkedPoints = 64
	// logRange is the ratio of the highest figure to the lowest from which y is a log axis.
	logRange = 50
)

// frame returns the chart's axes with its lines.
func (c *Chart) frame() (*plot.Plot, error) {
	p := plot.New()
	p.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font = sans(11)
		axis.Label.Padding = 4
		axis.Tick.Label.Font = sans(10)
		axis.Tick.Length = 4
		axis.Padding = 0
	}
	least, greatest := c.bounds()
	c.setX(&p.X, least.X, greatest.X)
	c.setY(&p.Y, least.Y, greatest.Y)
	grid := plotter.NewGrid()
	grid.Vertical.Color = nil
	grid.Horizontal.Color = color.Gray{Y: 215}
	grid.Horizontal.Width = 0.5
	p.Add(grid)
	for _, l := range c.Lines {
		if err := l.addTo(p); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// bounds leaves out the intervals, so that one wild interval flattens nothing.
func (c *Chart) bounds() (least, greatest Point) {
	least = Point{X: math.Inf(1), Y: math.Inf(1)}
	for _, l := range c.Lines {
		for _, p := range l.Points {
			least.X = min(least.X, p.X)
			least.Y = min(least.Y, p.Y)
			greatest.X = max(greatest.X, p.X)
			greatest.Y = max(greatest.Y, p.Y)
		}
	}
	return least, greatest
}

func (c *Chart) setX(axis *plot.Axis, least, greatest float64) {
	if c.Runs != nil {
		axis.Min = -0.5
		axis.Max = float64(len(c.Runs)) - 0.5
		axis.Tick.Marker = c.runTicks()
		return
	}
	if c.Elapsed {
		setElapsed(axis, greatest)
		return
	}
	axis.Label.Text = c.XLabel
	axis.Min = least / 1.3
	axis.Max = greatest * 1.3
	axis.Scale = plot.LogScale{}
	axis.Tick.Marker = logTicks(2, axis.Min, axis.Max, document.Size)
}

// setElapsed makes an axis of time that reaches from zero to some seconds.
func setElapsed(axis *plot.Axis, seconds float64) {
	unit := 1.0
	axis.Label.Text = "seconds"
	if seconds > 5*60 {
		unit = 60
		axis.Label.Text = "minutes"
	}
	axis.Min = 0
	axis.Max = 1.03 * seconds
	ticks := linearTicks(0, axis.Max/unit, 1)
	for i := range ticks {
		ticks[i].Value *= unit
	}
	axis.Tick.Marker = ticks
}

func (c *Chart) setY(axis *plot.Axis, least, greatest float64) {
	if greatest > logRange*least {
		axis.Label.Text = "rate, log scale"
		if c.Unit == "" {
			axis.Label.Text = "time, log scale"
		}
		axis.Min = least / 1.5
		axis.Max = greatest * 1.5
		axis.Scale = plot.LogScale{}
		axis.Tick.Marker = c.quantityTicks(axis.Min, axis.Max)
		return
	}
	scale := document.ScaleFor(greatest, c.Unit)
	axis.Label.Text = scale.Unit
	if c.Unit == "" && !c.Small {
		axis.Label.Text += " (lower is better)"
	}
	axis.Min = 0
	axis.Max = 1.06 * greatest
	if c.Runs != nil || c.Elapsed {
		// A step of a few percent would vanish on an axis that starts at zero.
		axis.Min = 0.94 * least
	}
	axis.Tick.Marker = linearTicks(axis.Min, axis.Max, scale.Factor)
}

// quantityTicks labels the powers of ten, each in a unit of its own, and three times
// those too if there is room.
func (c *Chart) quantityTicks(low, high float64) plot.ConstantTicks {
	label := func(y float64) string {
		scale := document.ScaleFor(y, c.Unit)
		return tickLabel(y/scale.Factor) + " " + scale.Unit
	}
	ticks := logTicks(10, low, high, label)
	if high > 1e4*low || c.Small {
		return ticks
	}
	for _, power := range logTicks(10, low/3, high/3, label) {
		ticks = append(ticks, plot.Tick{Value: 3 * power.Value, Label: label(3 * power.Value)})
	}
	return ticks
}

func tickLabel(y float64) string { return strconv.FormatFloat(y, 'g', 6, 64) }

// linearTicks labels a few multiples of 1, 2 or 5 times a power of ten, in units of factor.
func linearTicks(low, high, factor float64) plot.ConstantTicks {
	const most = 6
	span := high - low
	step := math.Pow(10, math.Floor(math.Log10(span/most)))
	for _, growth := range []float64{2, 2.5, 2} {
		if span > most*step {
			step *= growth
		}
	}
	var ticks plot.ConstantTicks
	for i := range most + 1 {
		y := (math.Ceil(low/step) + float64(i)) * step
		if y <= high {
			ticks = append(ticks, plot.Tick{Value: y, Label: tickLabel(y / factor)})
		}
	}
	return ticks
}

// logTicks labels the powers of a base, or every second or third if they are many.
func logTicks(base, low, high float64, label func(float64) string) plot.ConstantTicks {
	const most = 10
	first := int(math.Ceil(math.Log(low) / math.Log(base)))
	last := int(math.Floor(math.Log(high) / math.Log(base)))
	if first > last {
		// No power lies between the ends.
		middle := math.Round(math.Sqrt(low * high))
		return plot.ConstantTicks{{Value: middle, Label: label(middle)}}
	}
	step := (last-first)/most + 1
	var ticks plot.ConstantTicks
	for power := first; power <= last; power++ {
		tick := plot.Tick{Value: math.Pow(base, float64(power))}
		if power%step == 0 {
			tick.Label = label(tick.Value)
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// runTicks names a few evenly spaced runs, as far as their names fit between them.
func (c *Chart) runTicks() plot.ConstantTicks {
	const roomForEach vg.Length = 105
	labels := int(c.width() / roomForEach)
	step := (len(c.Runs) + labels - 1) / labels
	var ticks plot.ConstantTicks
	for run := step / 2; run < len(c.Runs); run += step {
		ticks = append(ticks, plot.Tick{Value: float64(run), Label: shorten(textStyle(10), c.Runs[run], 0.7*roomForEach)})
	}
	return ticks
}

func (l Line) addTo(p *plot.Plot) error {
	var data struct {
		plotter.XYs
		plotter.YErrors
	}
	data.YErrors = make(plotter.YErrors, len(l.Points))
	for i, point := range l.Points {
		data.XYs = append(data.XYs, plotter.XY{X: point.X, Y: point.Y})
		if point.High > 0 {
			data.YErrors[i].Low = point.Y - max(point.Low, p.Y.Min)
			data.YErrors[i].High = min(point.High, p.Y.Max) - point.Y
		}
	}
	curve, dots, curveErr := plotter.NewLinePoints(data)
	bars, barsErr := plotter.NewYErrorBars(data)
	if err := errors.Join(curveErr, barsErr); err != nil {
		return err
	}
	curve.LineStyle = l.line(1.6)
	dots.GlyphStyle = l.glyph()
	bars.LineStyle = Style{Colour: l.Colour}.line(0.6)
	bars.CapWidth = 3
	if l.Dots {
		if len(l.Points) > mostMarkedPoints {
			dots.Radius /= 2
		}
		p.Add(dots)
		return nil
	}
	p.Add(curve)
	if l.Bare || len(l.Points) > mostMarkedPoints {
		return nil
	}
	// The wrapper hides the bars' other methods, by which they would claim a margin.
	p.Add(struct{ plot.Plotter }{bars}, dots)
	return nil
}
