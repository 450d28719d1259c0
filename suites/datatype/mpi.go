package datatype

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

var mpiAdapter = bench.Adapter{
	Impl:      impl.MPI,
	Axes:      mpiAxes,
	Supports:  mpiSupports,
	Reproduce: reproduce,
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		p := parse(c)
		if p.method.isLocal() {
			return commitMPI(p).prepare(env, c)
		}
		return prepareMessage(env, p, device.MemoryOf(env, c))
	},
}

// maxPieces bounds the axis pieces.
const maxPieces = 1 << 16

func mpiSupports(c bench.Case) error {
	p := parse(c)
	v := p.view()
	elements := v.Whole().Elements()
	plainMessage := p.receive == layout.Same && p.source == sourceTyped && p.mode == standard && p.missing == 0
	usesType := p.method != methodManual && p.method != methodContiguous
	countsBytes := p.sendsPacked() || (p.method != methodSend && p.method != methodCommit)
	switch {
	case p.method != methodSend && !plainMessage:
		return errors.New("source, receive, mode and missing are for method=send")
	case p.pieces > 1 && p.method != methodPack && p.method != methodUnpack:
		return errors.New("pieces is for the methods pack and unpack")
	case p.pieces > maxPieces:
		return fmt.Errorf("the limit of pieces is %d", maxPieces)
	case p.origin == originBottom && (p.method == methodCommit || !usesType || p.pieces > 1 || p.mode == overlapped):
		return errors.New("origin=bottom is for a whole buffer that is packed, unpacked or sent with its type")
	case p.children != layout.Uncommitted && !usesType:
		return errors.New("children is for the methods that give MPI the type")
	case p.missing > elements:
		return fmt.Errorf("the message has only %d basic elements to miss", elements)
	case max(v.Count, elements) > math.MaxInt32:
		return errors.New("MPI counts elements in a C int, so the limit is 2^31-1")
	case countsBytes && v.Size() > math.MaxInt32:
		return errors.New("MPI counts packed bytes in a C int, so the limit is 2^31-1")
	}
	return cmp.Or(exchanges[p.mode].admits(p), p.checkMemory())
}
