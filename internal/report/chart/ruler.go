package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Ruler divides the axis x into ranges, such as the sizes that fit in each cache.
// The end of its last range but one also gets a vertical line.
type Ruler struct {
	Label string
	Style
	// Ranges are in order. The last has no end.
	Ranges []Range
}

// A Range reaches from the one before it to End.
type Range struct {
	// Detail follows Name where there is room.
	Name, Detail string
	End          float64
}

// A span is the visible part of a range.
type span struct {
	Range
	left, right vg.Length
	shade       color.Color
}

// drawRulers draws the rulers downwards from top, and the vertical lines in the frame.
func (c *Chart) drawRulers(frame *plot.Plot, data draw.Canvas, top vg.Length) {
	for _, x := range c.Marks {
		drawVertical(frame, data, x, Style{Colour: Grey, Pattern: 1})
	}
	for _, r := range c.Rulers {
		r.draw(data, r.spans(frame, data), top)
		top -= rowHeight
		drawVertical(frame, data, r.Ranges[len(r.Ranges)-2].End, r.Style)
	}
}

func drawVertical(frame *plot.Plot, data draw.Canvas, x float64, style Style) {
	if x > frame.X.Min && x < frame.X.Max {
		at := data.X(frame.X.Norm(x))
		data.StrokeLine2(style.line(0.7), at, data.Min.Y, at, data.Max.Y)
	}
}

func (r Ruler) spans(frame *plot.Plot, data draw.Canvas) []span {
	var spans []span
	left := data.Min.X
	for i, part := range r.Ranges {
		right := data.Max.X
		shade := color.Gray{Y: 246}
		if i < len(r.Ranges)-1 {
			right = min(right, data.X(frame.X.Norm(part.End)))
			shade.Y = uint8(234 - 9*(len(r.Ranges)-2-i))
		}
		if right > left {
			spans = append(spans, span{part, left, right, shade})
			left = right
		}
	}
	return spans
}

// draw names each span that has room for it. A ruler with a label is underlined in
// its style, which ties it to its vertical line.
func (r Ruler) draw(data draw.Canvas, spans []span, top vg.Length) {
	const gap vg.Length = 3
	bottom := top - rowHeight + gap
	// A text's box has room for descenders, which makes it seem to sit low.
	middle := (top+bottom)/2 + 1
	style := textStyle(9.5)
	for _, s := range spans {
		right := max(s.left, s.right-1.5)
		data.FillPolygon(s.shade, []vg.Point{{X: s.left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: s.left, Y: top}})
		for _, text := range []string{s.Name + " " + s.Detail, s.Name} {
			if style.Width(text) <= s.right-s.left-gap {
				data.FillText(style, vg.Point{X: s.left + gap/2, Y: middle}, text)
				break
			}
		}
	}
	if r.Label != "" {
		label := shorten(style, r.Label, rulerLabelWidth-gap)
		data.FillText(style, vg.Point{X: data.Min.X - gap - style.Width(label), Y: middle}, label)
		data.StrokeLine2(r.line(0.8), data.Min.X, bottom, data.Max.X, bottom)
	}
}
