package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// pointwise emits the kernel that stores a function of each element.
func (f *function) pointwise(g *graph, result *node, next func()) {
	f.hoist(g, 4)
	f.loop(func() {
		results := f.run(g, []int{f.read(at(f.src).Idx(f.at, 1))}, []*node{result})
		f.write(at(f.dst).Idx(f.at, 1), results[0])
	}, next)
}

func (f *function) multiply(conjugate bool) {
	var g graph
	x := g.do(given)
	if conjugate {
		x = g.do(product, x, g.constant(1, -1))
	}
	f.pointwise(&g, g.times(x, f.eachLane(at(f.table).Idx(f.at, 1))), nil)
}

func (f *function) twist() {
	ofGroup := build.Load(build.Param("lanes"), build.GP64())
	build.IMUL3Q(operand.U8(f.size), ofGroup, ofGroup)
	build.ADDQ(f.table, ofGroup)
	var g graph
	x := g.times(g.do(given), f.eachLane(at(f.table).Idx(f.at, 1)))
	f.pointwise(&g, g.times(x, f.allLanes(at(ofGroup))), func() { build.ADDQ(operand.U8(f.size), ofGroup) })
}

// tangle emits Untangle for a scale of 1, and Tangle for 2.
func (f *function) tangle(scale float64) {
	var g graph
	in := g.inputs(2)
	a, b := in[0], g.do(reversed, in[1])
	t := g.times(g.do(minus, b, g.constant(1, -1), a), f.eachLane(at(f.table).Idx(f.at, 1)))
	front := g.do(plus, b, g.constant(scale, -scale), t)
	back := g.do(reversed, g.do(product, g.do(minus, a, g.constant(scale, scale), t), g.constant(-1, 1)))
	f.hoist(&g, 8)

	mirror := f.count
	build.SUBQ(operand.U8(f.width()-1), mirror)
	build.IMUL3Q(operand.U8(f.size), mirror, mirror)
	build.XORQ(f.at, f.at)
	build.Load(build.Param("lanes"), f.left)
	vector := f.here("vector")
	inputs := f.takeMany(2)
	build.VMOVUPD(at(f.src).Idx(f.at, 1), f.vector(inputs[0]))
	build.VMOVUPD(at(f.src).Idx(mirror, 1), f.vector(inputs[1]))
	results := f.run(&g, inputs, []*node{front, back})
	build.VMOVUPD(f.vector(results[0]), at(f.dst).Idx(f.at, 1))
	build.VMOVUPD(f.vector(results[1]), at(f.dst).Idx(mirror, 1))
	build.ADDQ(operand.U8(f.bytes), f.at)
	build.SUBQ(operand.U8(f.bytes), mirror)
	build.SUBQ(operand.U8(f.width()), f.left)
	build.JG(vector)
	f.end()
}
