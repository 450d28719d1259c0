package chart

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/hpcbench/hpcbench/internal/report/document"
)

// A HeatMap is a square of cells, coloured by how many times the usual time each stands for.
type HeatMap struct {
	Title, Caption string
	// Labels name the rows, and the columns too. There is at least one.
	Labels []string
	Cells  []HeatCell
}

// A HeatCell is a cell that has a value.
type HeatCell struct {
	Row, Column int
	// Ratio is infinite for a failure.
	Ratio float64
	// Tip is shown when the pointer rests on the cell.
	Tip string
}

// A shade is the colour of the ratios up to a bound.
type shade struct {
	bound         float64
	label, colour string
}

// The shades grow darker with the ratio, so that they keep their order in grey.
var shades = []shade{
	{1.1, "≤ 1.1×", "#cfe6f4"},
	{1.25, "≤ 1.25×", "#f6dd8c"},
	{1.5, "≤ 1.5×", "#f4ac4d"},
	{2, "≤ 2×", "#e4722c"},
	{4, "≤ 4×", "#bd2b24"},
	{math.MaxFloat64, "more", "#741236"},
	{math.Inf(1), "failed", "#000000"},
}

// The measures of a heat map's parts, in points.
const (
	heatWidth     vg.Length = 500
	heatLabelSize vg.Length = 10
	// heatLabelPitch is the least distance between two labels.
	heatLabelPitch vg.Length = 13
	widestLabel    vg.Length = 110
)

// A heatCanvas writes SVG by itself, since the canvas of the other charts cannot give a shape a tip.
type heatCanvas struct {
	strings.Builder
	// left and top are the corner of the square, and cell is the side of one of its cells.
	left, top, cell vg.Length
}

// Plot draws the map.
func (h *HeatMap) Plot() document.Plot {
	style := textStyle(heatLabelSize)
	labels := make([]string, len(h.Labels))
	var labelWidth vg.Length
	for i, label := range h.Labels {
		labels[i] = shorten(style, label, widestLabel)
		labelWidth = max(labelWidth, style.Width(labels[i]))
	}
	c := &heatCanvas{left: margin + labelWidth + margin/2}
	c.top = margin + titleHeight + rowHeight + labelWidth + 2*margin
	side := heatWidth - margin - c.left
	c.cell = side / vg.Length(len(labels))
	legend := c.top + side + margin + rowHeight/2

	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %.0f" font-family="Liberation Sans,Arial,sans-serif">`, heatWidth, legend+2*rowHeight)
	c.text(margin, margin+titleHeight/3, 13, "", shorten(textStyle(13), h.Title, heatWidth-2*margin))
	c.text(margin, margin+titleHeight+rowHeight/3, heatLabelSize, "", shorten(style, h.Caption, heatWidth-2*margin))
	c.drawLabels(labels)
	c.drawCells(h.Cells)
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1[3]f" fill="none" stroke="#55606c" stroke-width=".5"/>`, c.left, c.top, side)
	c.drawLegend(legend)
	c.WriteString("</svg>")
	return document.Plot{Caption: h.Title, SVG: c.String()}
}

// text sets a line to the right of a point, and centred on its height. The attributes are markup.
func (c *heatCanvas) text(x, y, size vg.Length, attributes, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" dy=".35em" font-size="%.0f" %s>%s</text>`+"\n", x, y, size, attributes, html.EscapeString(text))
}

// drawLabels labels as many rows and columns as there is room for.
func (c *heatCanvas) drawLabels(labels []string) {
	stride := int(math.Ceil(float64(heatLabelPitch / c.cell)))
	for i := 0; i < len(labels); i += stride {
		middle := c.cell * (vg.Length(i) + 0.5)
		c.text(c.left-margin/2, c.top+middle, heatLabelSize, `text-anchor="end"`, labels[i])
		x, y := c.left+middle, c.top-margin
		c.text(x, y, heatLabelSize, fmt.Sprintf(`transform="rotate(-90 %.1f %.1f)"`, x, y), labels[i])
	}
}

// drawCells writes the cells in units of one cell, and in a group for each shade, which keeps thousands of them short.
func (c *heatCanvas) drawCells(cells []HeatCell) {
	byShade := make([][]HeatCell, len(shades))
	for _, cell := range cells {
		i := slices.IndexFunc(shades, func(s shade) bool { return !(cell.Ratio > s.bound) })
		byShade[i] = append(byShade[i], cell)
	}
	fmt.Fprintf(c, `<g transform="translate(%.1f %.1f) scale(%.4f)" stroke="#fff" stroke-width=".04">`, c.left, c.top, c.cell)
	for i, group := range byShade {
		fmt.Fprintf(c, `<g fill="%s">`, shades[i].colour)
		for _, cell := range group {
			fmt.Fprintf(c, `<rect x="%d" y="%d" width="1" height="1"><title>%s</title></rect>`+"\n", cell.Column, cell.Row, html.EscapeString(cell.Tip))
		}
		c.WriteString("</g>")
	}
	c.WriteString("</g>")
}

func (c *heatCanvas) drawLegend(y vg.Length) {
	const swatch vg.Length = 10
	pitch := (heatWidth - 2*margin) / vg.Length(len(shades))
	for i, s := range shades {
		x := margin + pitch*vg.Length(i)
		fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.0f" height="%.0[3]f" fill="%s"/>`, x, y-swatch/2, swatch, s.colour)
		c.text(x+swatch+margin/2, y, heatLabelSize, "", s.label)
	}
	c.text(margin, y+rowHeight, heatLabelSize, "", "The colour is a link's time over the usual one. White was not measured.")
}
