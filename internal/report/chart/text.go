package chart

import (
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/hpcbench/hpcbench/internal/report"
)

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// textStyle sets a text to the right of a point, and centred on its height.
func textStyle(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: sans(size), YAlign: text.YCenter, Handler: plot.DefaultTextHandler}
}

// shorten makes one line of a text, and drops from its middle what does not fit in a
// width. The middle goes because names of cases and of hosts differ at their ends.
func shorten(style text.Style, whole string, width vg.Length) string {
	const mostLetters = 200
	short := strings.Join(strings.Fields(report.Printable(whole)), " ")
	letters := []rune(short)
	for kept := min(len(letters), mostLetters) / 2; kept > 0 && style.Width(short) > width; kept-- {
		short = string(letters[:kept]) + "…" + string(letters[len(letters)-kept+1:])
	}
	return short
}

// The legend shows a sample of each line, then its label.
const (
	legendSize  vg.Length = 11
	sampleWidth vg.Length = 26
	labelOffset           = sampleWidth + 4
)

type legendEntry struct {
	line  Line
	label string
	left  vg.Length
}

// legendRows fills each row of the legend with as many entries as fit.
func (c *Chart) legendRows() [][]legendEntry {
	style := textStyle(legendSize)
	room := c.width() - 2*margin
	var rows [][]legendEntry
	var left vg.Length
	for _, l := range c.Lines {
		if l.Label == "" {
			continue
		}
		label := shorten(style, l.Label, room-labelOffset)
		width := labelOffset + style.Width(label)
		if rows == nil || left+width > room {
			rows = append(rows, nil)
			left = 0
		}
		last := len(rows) - 1
		rows[last] = append(rows[last], legendEntry{l, label, left})
		left += width + 2*margin
	}
	return rows
}

func (c *Chart) drawLegend(canvas draw.Canvas, top vg.Length) {
	for i, row := range c.legendRows() {
		y := top - rowHeight*(vg.Length(i)+0.5)
		for _, entry := range row {
			x := canvas.Min.X + entry.left
			if !entry.line.Dots {
				canvas.StrokeLine2(entry.line.line(1.6), x, y, x+sampleWidth, y)
			}
			if !entry.line.Bare {
				canvas.DrawGlyphNoClip(entry.line.glyph(), vg.Point{X: x + sampleWidth/2, Y: y})
			}
			canvas.FillText(textStyle(legendSize), vg.Point{X: x + labelOffset, Y: y}, entry.label)
		}
	}
}
