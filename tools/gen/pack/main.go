// Command pack writes the assembly of package algos/internal/pack.
package main

import (
	"log"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
)

// Offsets in the types move, permutation and tileShuffle.
const (
	moveDst, moveSrc, moveLength, moveSize = 0, 8, 16, 24
	loadMask, storeMask                    = 64, 72
	highHalves, dstRow, srcRow             = 64, 128, 136
)

// asm is the file that is being generated.
var asm = amd64.NewFile("tools/gen/pack")

func main() {
	mover("moveAVX2", 32)
	mover("moveAVX512", 64)
	singleMover("stepAVX2", 32)
	singleMover("stepAVX512", 64)
	permute()
	for _, length := range []int{4, 8, 16} {
		tile(length)
	}
	if _, err := asm.Write("kernels_amd64.s"); err != nil {
		log.Fatal(err)
	}
}

// A loop is the arguments that all kernels share.
type loop struct{ dst, src, count, dstStride, srcStride reg.Register }

// begin starts a function. The pointers are declared as uintptr, which has their
// size: avo cannot name unsafe.Pointer.
func begin(name, plan string) loop {
	asm.Begin(name, attr.NOSPLIT, "func(dst, src uintptr, "+plan+", count, dstStride, srcStride int)")
	if name == "moveAVX2" {
		startInMidLine()
	}
	return loop{asm.Parameter("dst"), asm.Parameter("src"), asm.Parameter("count"), asm.Parameter("dstStride"), asm.Parameter("srcStride")}
}

// end closes the loop that starts at a label, and returns after it.
func (l loop) end(label string) {
	asm.ADDQ(l.dstStride, l.dst)
	asm.ADDQ(l.srcStride, l.src)
	asm.DECQ(l.count)
	asm.JNZ(operand.LabelRef(label))
	asm.Leave()
}
