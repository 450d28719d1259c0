package impl

import (
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/internal/native/nccl"
	"github.com/hpcbench/hpcbench/suites/internal/device"
)

// NCCL runs in a job of [MPI], which starts its ranks and carries their verdicts. That MPI
// need not take device memory. Its adapters start from [NCCLComm].
var NCCL = func() *bench.Implementation {
	implementation := OnGPU("nccl", "NVIDIA's collectives, on one GPU for each MPI rank", loadNCCL)
	implementation.Over = MPI
	return implementation
}()

// NCCLMode times NCCL as nccl-tests does: calls back to back, with the host's part of
// launching them. A held stream would stall the streams of the other ranks.
var NCCLMode = cuda.Mode{Blocking: true}

// ncclRanks is the communicator of a group. It takes seconds to make, so it serves all the group's cases.
type ncclRanks struct {
	group bench.Group
	comm  *nccl.Comm
}

func loadNCCL(*cuda.Device) (Loaded[*ncclRanks], error) {
	release, err := nccl.Load()
	ranks := &ncclRanks{}
	return Loaded[*ncclRanks]{Library: ranks, Version: release.Version, Path: release.Path, Close: ranks.leave}, err
}

func (r *ncclRanks) leave() error {
	comm := r.comm
	*r = ncclRanks{}
	if comm == nil {
		return nil
	}
	return comm.Destroy()
}

// NCCLComm returns the communicator of a case's ranks to an adapter of [NCCL]. All the ranks
// must call it. If two of them share a GPU, which NCCL refuses, each gets an *[bench.Unfit].
func NCCLComm(env *bench.Env) (*nccl.Comm, error) {
	r := LibraryOf[*ncclRanks](env)
	if r.group == env.Group {
		return r.comm, nil
	}
	if err := r.leave(); err != nil {
		return nil, err
	}
	d := device.Of(env)
	if err := checkOwnDevices(env.Group, d); err != nil {
		return nil, err
	}
	id, err := shareID(env.Group)
	if err != nil {
		return nil, err
	}
	comm, err := nccl.Join(d, id, env.Group.Rank(), env.Group.Size())
	if err == nil {
		*r = ncclRanks{env.Group, comm}
	}
	return comm, err
}

func checkOwnDevices(group bench.Group, d *cuda.Device) error {
	all, err := bench.Gather(group, d.UUID[:])
	if err != nil {
		return err
	}
	var reason []byte
	holders := map[string]int{}
	for rank, uuid := range all {
		if first, taken := holders[string(uuid)]; taken {
			reason = fmt.Appendf(nil, "NCCL needs a GPU for each rank, and ranks %d and %d share one", first, rank)
			break
		}
		holders[string(uuid)] = rank
	}
	reason, err = bench.Broadcast(group, reason)
	if err == nil && len(reason) > 0 {
		return &bench.Unfit{Reason: string(reason)}
	}
	return err
}

// shareID gives every rank an ID that rank 0 has made.
func shareID(group bench.Group) (id nccl.ID, err error) {
	if group.Rank() == 0 {
		id, err = nccl.NewID()
		if err != nil {
			return id, err
		}
	}
	message, err := bench.Broadcast(group, id[:])
	if err == nil && copy(id[:], message) != len(id) {
		err = bench.ErrDamaged
	}
	return id, err
}
