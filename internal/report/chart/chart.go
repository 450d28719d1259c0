// Package chart draws line charts as SVG. Every string in a chart is plain text.
package chart

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/hpcbench/hpcbench/internal/report/document"
)

// A Chart is lines of a rate or of a time.
type Chart struct {
	Title string
	// XLabel says what x is. It is a size or a count, on a log axis.
	XLabel string
	// Runs, if set, makes x an index into these names instead.
	Runs []string
	// Elapsed makes x the seconds since a start instead.
	Elapsed bool
	// Unit is that of a rate, or "" for a time in nanoseconds.
	Unit  string
	Lines []Line
	// Rulers stand above the lines.
	Rulers []Ruler
	// Marks are values of x that get a vertical line.
	Marks []float64
	Small bool
}

// A Line is some points, in the order of x.
type Line struct {
	// Label stands in the legend, unless it is empty.
	Label string
	Style
	Points []Point
	// Bare leaves out the marks on the points.
	Bare bool
	// Dots leaves out the line between the points.
	Dots bool
}

// A Point has an interval from Low to High, unless both are zero.
type Point struct{ X, Y, Low, High float64 }

// A Style is the index of a colour, and that of a pattern of dashes and its marks.
type Style struct{ Colour, Pattern int }

// Grey is the index of the colour that no line takes by counting from zero.
const Grey = -1

// Colours is how many colours there are before they repeat.
const Colours = len(palette)

var (
	// The first six are from Okabe and Ito, whose colours a colour-blind reader tells apart.
	palette = [...]color.RGBA{
		{0x00, 0x72, 0xb2, 255}, {0xd5, 0x5e, 0x00, 255}, {0x00, 0x9e, 0x73, 255}, {0xcc, 0x79, 0xa7, 255},
		{0xe6, 0x9f, 0x00, 255}, {0x56, 0xb4, 0xe9, 255}, {0x22, 0x22, 0x22, 255}, {0x7b, 0x3f, 0xa0, 255},
		{0x8c, 0x6d, 0x31, 255}, {0xb2, 0x18, 0x4b, 255}, {0x80, 0x99, 0x00, 255}, {0x1b, 0x3a, 0x6b, 255},
	}
	dashes = [][]vg.Length{nil, {6, 3}, {1.5, 2.5}, {8, 2, 1.5, 2}}
	glyphs = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}}
)

func (s Style) colour() color.Color {
	if s.Colour == Grey {
		return color.Gray{Y: 90}
	}
	return palette[s.Colour%Colours]
}

func (s Style) line(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: s.colour(), Width: width, Dashes: dashes[s.Pattern%len(dashes)]}
}

func (s Style) glyph() draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.colour(), Radius: 2.6, Shape: glyphs[s.Pattern%len(glyphs)]}
}

// The measures of a chart's parts, in points.
const (
	margin          vg.Length = 8
	titleHeight     vg.Length = 20
	rulerLabelWidth vg.Length = 84
	rowHeight       vg.Length = 15 // of a ruler, and of the legend
)

func (c *Chart) width() vg.Length {
	if c.Small {
		return 330
	}
	return 500
}

func (c *Chart) frameHeight() vg.Length {
	if c.Small {
		return 120
	}
	return 220
}

func (c *Chart) height() vg.Length {
	rows := len(c.Rulers) + len(c.legendRows())
	return titleHeight + c.frameHeight() + rowHeight*vg.Length(rows) + 3*margin
}

// Plots draws each chart as an image of its own.
func Plots(charts []*Chart) ([]document.Plot, error) {
	plots := make([]document.Plot, len(charts))
	for i, c := range charts {
		svg, err := SVG([]*Chart{c}, 1)
		if err != nil {
			return nil, err
		}
		plots[i] = document.Plot{Caption: c.Title, SVG: svg, Small: c.Small}
	}
	return plots, nil
}

// SVG draws charts of one size as one image, in rows of so many.
func SVG(charts []*Chart, across int) (string, error) {
	rows := slices.Collect(slices.Chunk(charts, across))
	width := charts[0].width()
	var top vg.Length
	for _, row := range rows {
		top += tallest(row)
	}
	image := vgsvg.New(width*vg.Length(len(rows[0])), top)
	canvas := draw.New(image)
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Path())
	for _, row := range rows {
		for i, c := range row {
			left := width * vg.Length(i)
			canvas.Min = vg.Point{X: left + margin, Y: top - c.height() + margin}
			canvas.Max = vg.Point{X: left + width - margin, Y: top - margin}
			if err := c.draw(canvas); err != nil {
				return "", fmt.Errorf("plotting %s: %w", c.Title, err)
			}
		}
		top -= tallest(row)
	}
	var b strings.Builder
	if _, err := image.WriteTo(&b); err != nil {
		return "", err
	}
	// Arial has the measures of Liberation Sans, by which the text was laid out.
	svg := strings.ReplaceAll(b.String(), `style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,sans-serif;`)
	// HTML takes no XML prologue.
	_, body, _ := strings.Cut(svg, "<svg")
	return "<svg" + body, nil
}

func tallest(charts []*Chart) vg.Length {
	var height vg.Length
	for _, c := range charts {
		height = max(height, c.height())
	}
	return height
}

// draw lays out the title, the rulers, the frame and the legend, from top to bottom.
func (c *Chart) draw(canvas draw.Canvas) error {
	title := textStyle(13)
	if c.Small {
		title = textStyle(11)
	}
	canvas.FillText(title, vg.Point{X: canvas.Min.X, Y: canvas.Max.Y - titleHeight/3}, shorten(title, c.Title, canvas.Size().X))

	rulersTop := canvas.Max.Y - titleHeight
	frameCanvas := canvas
	frameCanvas.Max.Y = rulersTop - rowHeight*vg.Length(len(c.Rulers)) - margin/2
	frameCanvas.Min.Y = frameCanvas.Max.Y - c.frameHeight()
	frame, err := c.frame()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(c.Rulers, func(r Ruler) bool { return r.Label != "" }) {
		// The rulers' labels stand to the left of the data.
		frameCanvas.Min.X += max(0, canvas.Min.X+rulerLabelWidth-frame.DataCanvas(frameCanvas).Min.X)
	}
	frame.Draw(frameCanvas)
	c.drawRulers(frame, frame.DataCanvas(frameCanvas), rulersTop)
	c.drawLegend(canvas, frameCanvas.Min.Y-margin/2)
	return nil
}
