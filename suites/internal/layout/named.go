package layout

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
)

// A Particle is an element of the layout particle.
type Particle struct {
	Position [4]float32
	Labels   [2]int32
}

type record struct {
	Class  byte
	Values [6]float64
	Name   [7]byte
}

type packet struct {
	ID     int32
	Values [3]float64
}

// A family gives a view for each n up to a limit.
type family struct {
	maxN int
	view func(n int) View
}

// maxList bounds the layouts that list their blocks, which take time to make.
const maxList = 1 << 22

var named = map[string]family{
	"contiguous": array(datatype.Float64),
	"particle":   array(datatype.Of[Particle]()),
	"record":     array(datatype.Of[record]()),
	"packet":     array(datatype.Of[packet]()),
	"strided":    {bench.MaxSize, strided},
	"triangle":   {maxList, triangle},
	"xface":      face(2),
	"yface":      face(1),
	"zface":      face(0),
	"transpose":  {1 << 24, transpose},
	"exchange":   {maxList, exchange},
	"migration":  {maxList, migration},
	"lattice":    {1 << 12, lattice},

	"indexed":       list(datatype.KindIndexed),
	"hindexed":      list(datatype.KindHIndexed),
	"indexedblock":  list(datatype.KindIndexedBlock),
	"hindexedblock": list(datatype.KindHIndexedBlock),
	"struct":        list(datatype.KindStruct),
	"shortint":      array(pairs["shortint"].equivalent),
	"twoint":        array(pairs["twoint"].equivalent),
	"longint":       array(pairs["longint"].equivalent),
	"floatint":      array(pairs["floatint"].equivalent),
	"doubleint":     array(pairs["doubleint"].equivalent),

	"deep": {1000, deep},
	"bulk": {1 << 20, bulk},
}

// array is n elements of a type.
func array(element datatype.Type) family {
	return family{bench.MaxSize, func(n int) View { return View{element, n} }}
}

// strided is every second double, n of them.
func strided(n int) View { return View{datatype.Vector(n, 1, 2, datatype.Float64), 1} }

// triangle is the upper triangle of an n×n matrix.
func triangle(n int) View {
	lengths := make([]int, n)
	starts := make([]int, n)
	for i := range n {
		lengths[i] = n - i
		starts[i] = (n + 1) * i
	}
	return View{datatype.Indexed(lengths, starts, datatype.Float64), 1}
}

// face is one face of a cube of edge n inside a halo one cell thick, across the
// given dimension of a row-major array. A stencil code sends it to a neighbour.
func face(across int) family {
	return family{1 << 16, func(n int) View {
		edge := max(n, 1) // A subarray cannot be empty.
		part := []int{edge, edge, edge}
		part[across] = 1
		cube := []int{edge + 2, edge + 2, edge + 2}
		return View{datatype.Subarray(cube, part, []int{1, 1, 1}, datatype.RowMajor, datatype.Float64), min(n, 1)}
	}}
}

// transpose is an n×n complex matrix, a column at a time, as in a distributed FFT.
func transpose(n int) View {
	return View{datatype.Resized(0, 16, datatype.Vector(n, 1, n, datatype.Complex128)), n}
}

// picked returns n ascending indices, one from each run of sparsity. They are a
// part of the layout, so no seed changes them.
func picked(n, sparsity int) []int {
	indices := make([]int, n)
	stream := bench.NewStream(0, "picked")
	for i := range indices {
		indices[i] = i*sparsity + int(stream.At(i)%uint64(sparsity))
	}
	return indices
}

// exchange is the position, the charge and the tag of n atoms among 8n, each
// from an array of its own, as in molecular dynamics.
func exchange(n int) View {
	const sparsity = 8
	atoms := sparsity * n
	indices := picked(n, sparsity)
	var fields []datatype.Type
	for _, field := range []datatype.Type{datatype.Contiguous(3, datatype.Float64), datatype.Float64, datatype.Int32} {
		fields = append(fields, datatype.IndexedBlock(1, indices, field))
	}
	// An atom has 24 bytes in the first array, 8 in the second and 4 in the third.
	arrays := datatype.Struct([]int{1, 1, 1}, []int{0, 24 * atoms, 32 * atoms}, fields)
	return View{datatype.Resized(0, 36*atoms, arrays), 1}
}

// migration is the n bodies that leave a cell of 4n, each x, y, z and mass.
func migration(n int) View {
	return View{datatype.Indexed(slices.Repeat([]int{1}, n), picked(n, 4), datatype.Contiguous(4, datatype.Float64)), 1}
}

// lattice is the face across y of a 4-D lattice of edge n, whose sites hold three
// complex floats and are stored even ones first, as in lattice QCD.
func lattice(n int) View {
	site := datatype.Contiguous(6, datatype.Float32)
	row := (n + 1) / 2
	plane := datatype.Vector(n, row, n*row, site)
	parity := datatype.HVector(n, 1, n*n*row*site.Size(), plane)
	return View{datatype.HVector(2, 1, n*n*n*row*site.Size(), parity), 1}
}
