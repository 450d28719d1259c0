package algos_test

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
)

// layouts are the forms of type that have kernels of their own. The suite Datatype
// draws trees of all constructors.
var layouts = []string{"strided", "transposed", "grid", "indexed", "records"}

// drawLayout returns a type of about t.n bytes or more whose entries do not overlap.
func drawLayout(t trial, layout string) datatype.Type {
	r := t.random
	lengths := []int{1, 4, 8, 16, 1 + r.IntN(40), 1 + r.IntN(300), 4090 + r.IntN(10)}
	length := lengths[r.IntN(len(lengths))]
	run := datatype.Contiguous(length, datatype.Byte)
	count := t.n/length + r.IntN(1+8192/length)
	sign := 1 - 2*r.IntN(2)
	rows := 1 + r.IntN(2*int(math.Sqrt(float64(count)))+1)
	columns := count / rows
	switch layout {
	case "strided":
		gap := max(r.IntN(80)-10, 0)
		return datatype.HVector(count, 1, sign*(length+gap), run)
	case "transposed":
		columnStride := length * (1 + r.IntN(4)/3)
		column := datatype.Vector(rows, 1, sign*2*(columns+r.IntN(2)), run)
		return datatype.HVector(columns, 1, columnStride, column)
	case "grid":
		column := datatype.HVector(rows, 1, length+r.IntN(40), run)
		return datatype.HVector(columns, 1, sign*2*rows*(length+40), column)
	case "indexed":
		return datatype.IndexedBlock(1, r.Perm(2 * count)[:count], run)
	}
	var sizes, places []int
	extent := 0
	for range 1 + r.IntN(12) {
		size := r.IntN(length + 1)
		sizes = append(sizes, size)
		places = append(places, extent)
		extent += size + r.IntN(5)
	}
	return datatype.HVector(t.n/max(extent, 1), 1, sign*extent, datatype.Indexed(sizes, places, datatype.Byte))
}

func TestPack(t *testing.T) {
	for _, layout := range layouts {
		property(t, layout, 20, func(t trial) { checkPack(t, drawLayout(t, layout)) })
	}
}

func checkPack(t trial, typ datatype.Type) {
	p, err := algos.NewPacker(typ)
	if err != nil {
		t.Fatal(err)
	}
	// The race detector sees only the heap.
	packed, memory := make([]byte, p.Size()), make([]byte, p.Span())
	if t.random.IntN(3) > 0 {
		packed, memory = guarded[byte](t, p.Size()), guarded[byte](t, p.Span())
	}
	for i := range memory {
		memory[i] = byte(t.random.Uint32())
	}
	want := make([]byte, p.Size())
	reference.Pack(want, memory, p.Origin(), typ)
	p.Pack(t.threads, packed, memory)
	wantEqual(t, "packing "+typ.String(), packed, want)

	slices.Reverse(packed)
	want = slices.Clone(memory)
	reference.Unpack(want, packed, p.Origin(), typ)
	p.Unpack(t.threads, memory, packed)
	wantEqual(t, "unpacking "+typ.String(), memory, want)
}

func TestPackAtMaxDepth(t *testing.T) {
	typ := datatype.Char
	for range datatype.MaxDepth {
		typ = datatype.Struct([]int{1, 1}, []int{2, 0}, []datatype.Type{typ, datatype.Char})
	}
	p, err := algos.NewPacker(typ)
	if err != nil {
		t.Fatal(err)
	}
	got := make([]byte, p.Size())
	want := make([]byte, p.Size())
	memory := make([]byte, p.Span())
	for i := range memory {
		memory[i] = byte(i % 251)
	}
	p.Pack(1, got, memory)
	reference.Pack(want, memory, 0, typ)
	wantEqual(t, "packing", got, want)
}

func TestPackerSizeFollowsDescription(t *testing.T) {
	nested := func(n int) datatype.Type {
		record := datatype.Struct([]int{1, 3}, []int{0, 8}, []datatype.Type{datatype.Char, datatype.Float64})
		return datatype.Vector(n, 3, 5, datatype.Subarray([]int{n, n}, []int{n - 1, n - 2}, []int{1, 1}, datatype.RowMajor, record))
	}
	// Each level names the one below twice, so the type map has 2⁴⁰ entries.
	shared := datatype.Char
	for range 40 {
		shared = datatype.Struct([]int{1, 1}, []int{0, shared.Extent() + 1}, []datatype.Type{shared, shared})
	}
	for _, typ := range []datatype.Type{nested(20), nested(100000), shared} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := algos.NewPacker(typ)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err != nil || used > uint64(4096*typ.Depth()) {
			t.Errorf("a packer for %d entries in %d levels took %d bytes, and the error is %v", typ.Elements(), typ.Depth(), used, err)
		}
	}
}

func TestPackerAllocatesNothing(t *testing.T) {
	p, err := algos.NewPacker(datatype.Vector(1000, 1, 2, datatype.Float64))
	if err != nil {
		t.Fatal(err)
	}
	packed, memory := make([]byte, p.Size()), make([]byte, p.Span())
	n := testing.AllocsPerRun(10, func() {
		p.Pack(0, packed, memory)
		p.Unpack(0, memory, packed)
	})
	if n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// Two packers that share memory, as the faces of a halo do, must not touch each
// other's bytes even for a moment.
func TestPackersShareMemory(t *testing.T) {
	const n = 100000
	memory := make([]byte, 6*n)
	want := make([]byte, 6*n)
	done := make(chan error)
	for half := range 2 {
		typ := datatype.HIndexedBlock(1, []int{3 * half}, datatype.Vector(n, 3, 6, datatype.Byte))
		packed := bytes.Repeat([]byte{1, 2, byte(3 + half)}, n)
		reference.Unpack(want, packed, 0, typ)
		go func() {
			p, err := algos.NewPacker(typ)
			if err == nil {
				p.Unpack(algos.AllThreads, memory, packed)
			}
			done <- err
		}()
	}
	first := <-done
	second := <-done
	if first != nil || second != nil || !bytes.Equal(memory, want) {
		t.Errorf("the memory differs from the reference's; the errors are %v and %v", first, second)
	}
}

func TestPackerRefuses(t *testing.T) {
	if _, err := algos.NewPacker(datatype.Contiguous(-1, datatype.Byte)); err == nil {
		t.Error("an invalid type has a packer")
	}
	p, _ := algos.NewPacker(datatype.Vector(2, 1, 2, datatype.Int32))
	for want, lengths := range map[string][2]int{
		"algos: packed has 7 elements, need 8":   {7, 12},
		"algos: memory has 11 elements, need 12": {8, 11},
	} {
		func() {
			defer func() {
				if got := recover(); got != want {
					t.Errorf("the panic is %v, want %s", got, want)
				}
			}()
			p.Pack(1, make([]byte, lengths[0]), make([]byte, lengths[1]))
		}()
	}
}

func ExamplePacker() {
	matrix := []byte("abc" + "def" + "ghi")
	diagonal, err := algos.NewPacker(datatype.Vector(3, 1, 4, datatype.Char))
	if err != nil {
		panic(err)
	}
	packed := make([]byte, diagonal.Size())
	diagonal.Pack(algos.AllThreads, packed, matrix)
	diagonal.Unpack(algos.AllThreads, matrix, []byte("123"))
	fmt.Printf("%s %s\n", packed, matrix)
	// Output: aei 1bcd2fgh3
}
