package compare

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/hpcbench/hpcbench/internal/report/document"
)

// The measures of one chart, in points. Its legend stands below it.
const (
	chartWidth  vg.Length = 380
	chartHeight vg.Length = 230
	legendRow   vg.Length = 13
	margin      vg.Length = 8
)

const (
	// mostMarks is the most points of a line that get a mark and an interval.
	mostMarks = 48
	// mostTicks is the most labels on a log axis.
	mostTicks = 9
	// logRange is the ratio of the highest figure to the lowest from which y is a log axis too.
	logRange = 50
)

var (
	// Okabe and Ito's colours, which colour-blind readers tell apart, less their yellow; then three more.
	palette = []color.RGBA{{0x00, 0x72, 0xb2, 255}, {0xd5, 0x5e, 0x00, 255}, {0x00, 0x9e, 0x73, 255}, {0xcc, 0x79, 0xa7, 255},
		{0xe6, 0x9f, 0x00, 255}, {0x56, 0xb4, 0xe9, 255}, {0x22, 0x22, 0x22, 255}, {0x7b, 0x3f, 0xa0, 255},
		{0x8c, 0x6d, 0x31, 255}, {0x88, 0x88, 0x88, 255}}
	dashes = [][]vg.Length{nil, {5, 3}, {1.5, 2.5}, {7, 2, 1.5, 2}}
	marks  = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}, draw.PyramidGlyph{}}
)

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// A painter draws charts. An implementation keeps its colour in all of them,
// and a machine its dashes and marks.
type painter struct{ variants []string }

func newPainter(charts []*chart) painter {
	p := painter{variants: []string{yardstick}}
	for _, ch := range charts {
		for _, l := range ch.lines {
			if len(p.variants) < len(palette) && !slices.Contains(p.variants, l.variant) {
				p.variants = append(p.variants, l.variant)
			}
		}
	}
	return p
}

// colours returns the index in the palette of each variant in a chart. One
// without a colour of its own borrows one that the chart does not use.
func (p painter) colours(ch *chart) map[string]int {
	colours, used := map[string]int{}, make([]bool, len(palette))
	for _, l := range ch.lines {
		if i := slices.Index(p.variants, l.variant); i >= 0 {
			colours[l.variant], used[i] = i, true
		}
	}
	for _, l := range ch.lines {
		if _, has := colours[l.variant]; !has {
			i := slices.Index(used, false)
			if i < 0 {
				i = len(colours) % len(palette)
			}
			colours[l.variant], used[i] = i, true
		}
	}
	return colours
}

// svg draws charts in rows of so many, as one image.
func (p painter) svg(charts []*chart, across int) (string, error) {
	rows := slices.Collect(slices.Chunk(charts, across))
	heights, top := make([]vg.Length, len(rows)), vg.Length(0)
	for i, row := range rows {
		for _, ch := range row {
			heights[i] = max(heights[i], chartHeight+ch.legendHeight()+2*margin)
		}
		top += heights[i]
	}
	image := vgsvg.New(chartWidth*vg.Length(len(rows[0])), top)
	canvas := draw.New(image)
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Path())
	for i, row := range rows {
		for j, ch := range row {
			canvas.Min = vg.Point{X: vg.Length(j)*chartWidth + margin, Y: top - heights[i] + margin}
			canvas.Max = vg.Point{X: vg.Length(j+1)*chartWidth - margin, Y: top - margin}
			if err := p.draw(canvas, ch); err != nil {
				return "", fmt.Errorf("plotting %s: %w", ch.title, err)
			}
		}
		top -= heights[i]
	}
	var b strings.Builder
	if _, err := image.WriteTo(&b); err != nil {
		return "", err
	}
	// Arial has the measures of Liberation Sans, by which the text was laid out.
	svg := strings.ReplaceAll(b.String(), `style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,sans-serif;`)
	_, svg, _ = strings.Cut(svg, "<svg") // HTML takes no XML prologue
	return "<svg" + svg, nil
}

// legendColumns is as many as the longest label allows.
func (ch *chart) legendColumns() int {
	const across, sample = 80, 7 // in letters of the legend
	longest := slices.MaxFunc(ch.lines, func(a, b *line) int { return len(a.label) - len(b.label) })
	return max(1, across/(len(longest.label)+sample))
}

func (ch *chart) legendRows() int {
	return (len(ch.lines) + ch.legendColumns() - 1) / ch.legendColumns()
}

func (ch *chart) legendHeight() vg.Length { return legendRow*vg.Length(ch.legendRows()) + margin }

func (p painter) draw(canvas draw.Canvas, ch *chart) error {
	frame, factor := ch.frame()
	legends := make([]plot.Legend, ch.legendColumns())
	for i := range legends {
		legends[i] = plot.NewLegend()
		legends[i].Top, legends[i].Left, legends[i].Padding = true, true, 2
		legends[i].TextStyle.Font = sans(9)
		legends[i].XOffs = canvas.Size().X * vg.Length(i) / vg.Length(len(legends))
	}
	colours := p.colours(ch)
	for i, l := range ch.lines {
		thumbnails, err := l.addTo(frame, factor, palette[colours[l.variant]])
		if err != nil {
			return err
		}
		legends[i/ch.legendRows()].Add(clip(l.label, 72), thumbnails...)
	}
	below := canvas
	canvas.Min.Y = canvas.Max.Y - chartHeight
	below.Max.Y = canvas.Min.Y - margin/2
	frame.Draw(canvas)
	for _, legend := range legends {
		legend.Draw(below)
	}
	return nil
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// frame returns the chart's axes, and the size of their unit of y.
func (ch *chart) frame() (*plot.Plot, float64) {
	p := plot.New()
	low, high := math.Inf(1), 0.0
	for _, l := range ch.lines {
		for _, pt := range l.points {
			p.X.Min, p.X.Max = min(p.X.Min, pt.x/1.2), max(p.X.Max, pt.x*1.2)
			low, high = min(low, pt.y.Center), max(high, pt.y.Center)
		}
	}
	scale := document.ScaleFor(high, ch.unit)
	p.Title.Text, p.Title.Padding, p.Title.TextStyle.Font = clip(ch.title, 66), 6, sans(11)
	p.X.Label.Text, p.X.Scale, p.X.Tick.Marker = ch.along, plot.LogScale{}, logTicks(2, sizeLabel)
	p.Y.Label.Text = scale.Unit
	if ch.unit == "" {
		p.Y.Label.Text += " (lower is better)"
	}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0, 1.05*high/scale.Factor, plot.TickerFunc(linearTicks)
	if high > logRange*low {
		p.Y.Min, p.Y.Max = low/scale.Factor/1.3, 1.3*high/scale.Factor
		p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, logTicks(10, tickLabel)
		p.Y.Label.Text += ", log scale"
	}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans(10), sans(9)
		axis.Padding, axis.Tick.Length, axis.Label.Padding = 0, 4, 3
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 215}, color.Gray{Y: 215}
	p.Add(grid)
	return p, scale.Factor
}

func tickLabel(y float64) string { return strconv.FormatFloat(y, 'g', 6, 64) }

// linearTicks labels up to 6 multiples of 1, 2 or 5 times a power of ten, from zero.
func linearTicks(_, high float64) (ticks []plot.Tick) {
	const most = 6
	step := math.Pow(10, math.Floor(math.Log10(high/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if high > most*step {
			step *= factor
		}
	}
	for i := range most + 1 {
		if y := float64(i) * step; y <= high {
			ticks = append(ticks, plot.Tick{Value: y, Label: tickLabel(y)})
		}
	}
	return ticks
}

// logTicks labels the powers of a base, or every second or third if they are many.
func logTicks(base float64, label func(float64) string) plot.TickerFunc {
	return func(low, high float64) (ticks []plot.Tick) {
		first, last := int(math.Ceil(math.Log(low)/math.Log(base))), int(math.Floor(math.Log(high)/math.Log(base)))
		if first > last { // no power lies between
			middle := math.Round(math.Sqrt(low * high))
			return []plot.Tick{{Value: middle, Label: label(middle)}}
		}
		step := (last-first)/mostTicks + 1
		for power := first; power <= last; power++ {
			tick := plot.Tick{Value: math.Pow(base, float64(power))}
			if power%step == 0 {
				tick.Label = label(tick.Value)
			}
			ticks = append(ticks, tick)
		}
		return ticks
	}
}

// sizeLabel spells a size as the command line takes it.
func sizeLabel(size float64) string {
	suffix := ""
	for _, next := range []string{"K", "M", "G", "T"} {
		if math.Mod(size, 1024) == 0 {
			size, suffix = size/1024, next
		}
	}
	return strconv.FormatFloat(size, 'f', -1, 64) + suffix
}

// addTo draws the line, and returns its sample for the legend.
func (l *line) addTo(p *plot.Plot, factor float64, colour color.Color) ([]plot.Thumbnailer, error) {
	var data struct {
		plotter.XYs
		plotter.YErrors
	}
	data.YErrors = make(plotter.YErrors, len(l.points))
	for i, pt := range l.points {
		y := pt.y.Center / factor
		data.XYs = append(data.XYs, plotter.XY{X: pt.x, Y: y})
		if bounded(pt.y) { // The medians set the range, so one wild interval flattens nothing.
			data.YErrors[i].Low, data.YErrors[i].High = y-max(pt.y.Lo/factor, p.Y.Min), min(pt.y.Hi/factor, p.Y.Max)-y
		}
	}
	curve, dots, err := plotter.NewLinePoints(data)
	bars, barsErr := plotter.NewYErrorBars(data)
	if err := cmp.Or(err, barsErr); err != nil {
		return nil, err
	}
	curve.Color, curve.Width, curve.Dashes = colour, 1.4, dashes[l.machine%len(dashes)]
	dots.Color, dots.Radius, dots.Shape = colour, 2.4, marks[l.machine%len(marks)]
	bars.Color, bars.Width, bars.CapWidth = colour, 0.5, 3
	if p.Add(curve); len(l.points) <= mostMarks {
		p.Add(struct{ plot.Plotter }{bars}, dots) // as they are, the bars would claim a margin
	}
	return []plot.Thumbnailer{curve, dots}, nil
}
