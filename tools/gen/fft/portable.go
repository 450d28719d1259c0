package main

import (
	"fmt"
	"slices"
	"strings"
)

// portableButterflies returns the Go source of the butterflies, which do on one
// lane what the assembly does on a vector.
func portableButterflies(radices []int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "var portableRadices = %#v\n\n", radices)
	operations := make([]int, slices.Max(radices)+1)
	for _, radix := range radices {
		var g graph
		g.butterfly(g.inputs(radix))
		operations[radix] = len(slices.DeleteFunc(g.nodes, func(n *node) bool { return len(n.args) == 0 }))
	}
	fmt.Fprintf(&b, "var operations = %#v\n\n", operations)
	b.WriteString("// butterfly transforms x, whose length is one of portableRadices.\nfunc butterfly[F Float](x []Number[F]) {\nswitch len(x) {\n")
	for _, radix := range radices[1:] {
		fmt.Fprintf(&b, "case %[1]d:\nbutterfly%[1]d((*[%[1]d]Number[F])(x))\n", radix)
	}
	b.WriteString("}\n}\n")
	for _, radix := range radices[1:] {
		fmt.Fprintf(&b, "\nfunc butterfly%[1]d[F Float](x *[%[1]d]Number[F]) {\n", radix)
		var g graph
		outputs := g.butterfly(g.inputs(radix))
		parts := map[*node][2]string{}
		for i, n := range g.nodes {
			switch n.op {
			case constant:
				parts[n] = [2]string{fmt.Sprint(n.re), fmt.Sprint(n.im)}
			case swapped:
				parts[n] = [2]string{parts[n.args[0]][1], parts[n.args[0]][0]}
			case given:
				parts[n] = [2]string{fmt.Sprintf("x[%d].Re", i), fmt.Sprintf("x[%d].Im", i)}
			default:
				fmt.Fprintf(&b, "r%d, i%[1]d := %s, %s\n", i, expression(n, parts, 0), expression(n, parts, 1))
				parts[n] = [2]string{fmt.Sprint("r", i), fmt.Sprint("i", i)}
			}
		}
		for k, n := range outputs {
			fmt.Fprintf(&b, "x[%d] = Number[F]{%s, %s}\n", k, parts[n][0], parts[n][1])
		}
		b.WriteString("}\n")
	}
	return b.String()
}

// expression spells one part of a node. The second factor of a product is a constant.
func expression(n *node, parts map[*node][2]string, part int) string {
	a := parts[n.args[0]][part]
	b := parts[n.args[1]][part]
	switch n.op {
	case add:
		return a + " + " + b
	case subtract:
		return a + " - " + b
	case product:
		return b + " * " + a
	}
	magnitude, negative := strings.CutPrefix(b, "-")
	if magnitude != "1" {
		a = magnitude + " * " + a
	}
	if negative == (n.op == plus) {
		return parts[n.args[2]][part] + " - " + a
	}
	return parts[n.args[2]][part] + " + " + a
}
