package transfer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

const anyTypes = "same,mixed"

// A draw is a random case in the making.
type draw struct {
	*rand.Rand
	placement bench.Placement
	settings  []string
}

// addRandom adds some random cases. The few that make no sense are dropped.
func (l *list) addRandom(r *rand.Rand, count int, placement bench.Placement) {
	for range count {
		d := draw{Rand: r, placement: placement}
		switch kind := r.IntN(10); {
		case kind == 0:
			d.pair()
		case kind <= 2:
			d.oneSided()
		default:
			d.collective()
		}
		d.choose("comm", "world,world,world,reversed")
		d.choose("align", "line,element,fence")
		d.choose("repeat", "1,1,2")
		l.add("%s/%s", strings.Join(d.settings, "/"), placement)
	}
}

// choose gives an axis one of a list of values, and returns it.
func (d *draw) choose(axis, values string) string {
	value := bench.OneOf(d.Rand, strings.Split(values, ",")...)
	d.settings = append(d.settings, axis+"="+value)
	return value
}

func (d *draw) set(axis string, value int) {
	d.settings = append(d.settings, fmt.Sprint(axis, "=", value))
}

// data chooses the layout, one of some values of types, and a size that is as likely of any
// magnitude, for a rank with some blocks.
func (d *draw) data(blocks int, types string) {
	const bufferBytes = 1 << 20
	most := bufferBytes / blocks
	unit := bench.OneOf(d.Rand, 1, 4)
	if d.IntN(2) == 0 {
		const elementBytes = 64 // which no layout of the presets exceeds
		most /= elementBytes
		unit = 1
		d.choose("layout", layouts())
		d.choose("types", types)
	}
	n := int(math.Pow(float64(most+1), d.Float64()))
	d.set("n", n/unit*unit)
}

func (d *draw) pair() {
	if call(d.choose("call", "pingpong,stream,bistream")) == pingpong {
		d.choose("mode", threeModes)
		d.data(1, anyTypes)
		return
	}
	d.choose("mode", "blocking,persistent")
	d.data(window, anyTypes)
}

func (d *draw) collective() {
	c := call(d.choose("call", movingCalls))
	types := anyTypes
	if mode(d.choose("mode", "blocking,"+allModes)) == blocking && c == allgatherv {
		types = "same" // The full preset has mixed ones, in which Open MPI hangs.
	}
	d.choose("pending", "1,1,1,2")
	d.data(d.placement.Ranks, types)
	if c.rooted() {
		d.set("root", d.IntN(d.placement.Ranks))
	}
	if c.varying() {
		d.choose("parts", "even,ragged,ragged,single")
	}
	if !c.canBeInPlace() {
		return
	}
	if d.choose("place", "out,in") == inPlace || c.rooted() {
		d.choose("ignored", "empty,garbage")
	}
}

func (d *draw) oneSided() {
	if call(d.choose("call", oneSidedCalls)) == accumulate {
		d.choose("op", "sum,replace")
	}
	d.choose("sync", allSyncs)
	d.choose("pending", "1,1,4")
	d.data(4*d.placement.Ranks, anyTypes)
	if d.placement.Ranks > 1 {
		d.choose("flavor", "allocate,create")
	}
	if targeting(d.choose("target", "partner,next,root")) == rootTarget {
		d.set("root", d.IntN(d.placement.Ranks))
	}
}
