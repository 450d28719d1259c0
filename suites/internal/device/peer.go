package device

import (
	"cmp"
	"errors"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
)

// Peers are the other GPUs that a worker has opened beside its own. A context takes a good
// part of a second to make, so each stays open for later cases.
type Peers struct {
	own  *cuda.Device
	open map[int]*cuda.Device
}

// NewPeers returns those of a device, of which none is open yet.
func NewPeers(own *cuda.Device) *Peers { return &Peers{own: own, open: map[int]*cuda.Device{}} }

// Later returns the GPU that comes some places after the worker's own, counting round.
func (p *Peers) Later(places int) (*cuda.Device, error) {
	if places >= p.own.Visible {
		return nil, &bench.Unfit{Reason: "there are too few GPUs for that shift"}
	}
	ordinal := (p.own.Ordinal + places) % p.own.Visible
	if peer := p.open[ordinal]; peer != nil {
		return peer, nil
	}
	peer, err := cuda.OpenPeer(p.own, ordinal)
	if errors.Is(err, cuda.ErrTaken) {
		return nil, &bench.Unfit{Reason: err.Error()}
	}
	if err != nil {
		return nil, Fit(err)
	}
	p.open[ordinal] = peer
	return peer, nil
}

// Close closes them all.
func (p *Peers) Close() (err error) {
	for _, peer := range p.open {
		err = errors.Join(err, cuda.ClosePeer(p.own, peer))
	}
	return err
}

// A PeerOutput is the copy of an output on another GPU. That GPU itself poisons it and reads
// it back, so that the link under test has no part in the verification.
type PeerOutput struct {
	Address cuda.Ptr

	own    *cuda.Device
	mirror *Mirror
}

// OutOnPeer is [Out] on another GPU.
func OutOnPeer[T any](env *bench.Env, c bench.Case, peer *cuda.Device, name string, host []T) (*PeerOutput, error) {
	o := &PeerOutput{own: Of(env), mirror: newMirror(env, c, peer)}
	env.Defer(func() error { return o.onPeer(o.mirror.free) })
	err := o.onPeer(func() error {
		o.Address = Out(o.mirror, name, host)
		return o.mirror.err
	})
	return o, Fit(err)
}

func (o *PeerOutput) onPeer(f func() error) error {
	if err := cuda.Use(o.mirror.Device); err != nil {
		return err
	}
	err := f()
	return cmp.Or(cuda.Use(o.own), err)
}

// Around returns a kernel from [Kernel] that also loads and stores the output.
func (o *PeerOutput) Around(kernel bench.Kernel) bench.Kernel {
	both := func(own, peers func() error) func() error {
		return func() error { return cmp.Or(own(), o.onPeer(peers)) }
	}
	kernel.Load = both(kernel.Load, o.mirror.load)
	kernel.Store = both(kernel.Store, o.mirror.store)
	kernel.Fetch = both(kernel.Fetch, o.mirror.fetch)
	return kernel
}
