package main

import (
	"github.com/mmcloughlin/avo/operand"

	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
)

// pointwise emits the kernel that stores a function of each element.
func (f *function) pointwise(g *graph, result *node, next func()) {
	f.hoist(g, 4)
	f.loop(func() {
		results := f.run(g, []int{f.read(amd64.At(f.src).Idx(f.at, 1))}, []*node{result})
		f.write(amd64.At(f.dst).Idx(f.at, 1), results[0])
	}, next)
}

func (f *function) multiply(conjugate bool) {
	var g graph
	x := g.do(given)
	if conjugate {
		x = g.do(product, x, g.constant(1, -1))
	}
	f.pointwise(&g, g.times(x, f.eachLane(amd64.At(f.table).Idx(f.at, 1))), nil)
}

func (f *function) twist() {
	ofGroup := asm.Parameter("lanes")
	asm.IMUL3Q(operand.U8(f.size), ofGroup, ofGroup)
	asm.ADDQ(f.table, ofGroup)
	var g graph
	x := g.times(g.do(given), f.eachLane(amd64.At(f.table).Idx(f.at, 1)))
	f.pointwise(&g, g.times(x, f.allLanes(amd64.At(ofGroup))), func() { asm.ADDQ(operand.U8(f.size), ofGroup) })
}

// tangle emits Untangle for a scale of 1, and Tangle for 2.
func (f *function) tangle(scale float64) {
	var g graph
	in := g.inputs(2)
	a := in[0]
	b := g.do(reversed, in[1])
	t := g.times(g.do(minus, b, g.constant(1, -1), a), f.eachLane(amd64.At(f.table).Idx(f.at, 1)))
	front := g.do(plus, b, g.constant(scale, -scale), t)
	back := g.do(reversed, g.do(product, g.do(minus, a, g.constant(scale, scale), t), g.constant(-1, 1)))
	f.hoist(&g, 8)

	mirror := f.count
	asm.SUBQ(operand.U8(f.width()-1), mirror)
	asm.IMUL3Q(operand.U8(f.size), mirror, mirror)
	asm.XORQ(f.at, f.at)
	asm.Load(asm.Param("lanes"), f.left)
	vector := asm.Here("vector")
	inputs := f.takeMany(2)
	asm.VMOVUPD(amd64.At(f.src).Idx(f.at, 1), f.vector(inputs[0]))
	asm.VMOVUPD(amd64.At(f.src).Idx(mirror, 1), f.vector(inputs[1]))
	results := f.run(&g, inputs, []*node{front, back})
	asm.VMOVUPD(f.vector(results[0]), amd64.At(f.dst).Idx(f.at, 1))
	asm.VMOVUPD(f.vector(results[1]), amd64.At(f.dst).Idx(mirror, 1))
	asm.ADDQ(operand.U8(f.bytes), f.at)
	asm.SUBQ(operand.U8(f.bytes), mirror)
	asm.SUBQ(operand.U8(f.width()), f.left)
	asm.JG(vector)
	asm.Leave()
}
