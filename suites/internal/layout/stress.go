package layout

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/datatype"
)

// The layouts in this file grow one property of a type past what a tree in a
// case's name can spell: the length of a list, the depth, or the size.

// list is n blocks of one of the constructors that take a list. They are of 1 to
// 3 elements where the constructor allows that, and in no order.
func list(kind datatype.Kind) family {
	const slot = 4 // elements of room for each block
	members := []datatype.Type{datatype.Int32, datatype.Char, datatype.Float32, datatype.Int16}
	return family{maxList, func(n int) View {
		r := rand.New(rand.NewPCG(0, 0)) // The order is a part of the layout, so no seed changes it.
		lengths := make([]int, n)
		places := r.Perm(n)
		offsets := make([]int, n)
		types := make([]datatype.Type, n)
		for i := range n {
			places[i] *= slot
			lengths[i] = 1 + r.IntN(slot-1)
			offsets[i] = places[i] * members[0].Size()
			types[i] = members[i%len(members)]
		}
		var t datatype.Type
		switch kind {
		case datatype.KindIndexed:
			t = datatype.Indexed(lengths, places, members[0])
		case datatype.KindHIndexed:
			t = datatype.HIndexed(lengths, offsets, members[0])
		case datatype.KindIndexedBlock:
			t = datatype.IndexedBlock(2, places, members[0])
		case datatype.KindHIndexedBlock:
			t = datatype.HIndexedBlock(2, offsets, members[0])
		default:
			t = datatype.Resized(0, n*slot*members[0].Size(), datatype.Struct(lengths, offsets, types))
		}
		return View{t, 1}
	}}
}

// deep is two elements of n nested constructors, around an int. Each struct among
// them adds an int after a gap, so that no level can be merged with the next.
func deep(n int) View {
	t := datatype.Int32
	for level := range n {
		switch level % 4 {
		case 0, 2:
			t = datatype.Struct([]int{1, 1}, []int{0, t.UpperBound() + 4}, []datatype.Type{t, datatype.Int32})
		case 1:
			t = datatype.HIndexed([]int{1}, []int{4}, t)
		case 3:
			t = datatype.Vector(1, 1, 2, t)
		}
	}
	return View{t, 2}
}

// bulk is one element of n MiB of doubles, with a gap in each MiB.
func bulk(n int) View {
	const half = 1 << 16
	return View{datatype.Contiguous(n, datatype.Vector(2, half, half+1, datatype.Float64)), 1}
}
