package worker

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// Beside its library and its group, a rank may hold a GPU, and a guest: the library of an
// implementation that runs in another's job, as NCCL does in MPI's.

// equipment is what a rank opens only if its cases need it.
type equipment struct {
	device     bench.Device
	deviceInfo bench.DeviceInfo
	// deviceErr is why the device did not open. It is not tried again.
	deviceErr error

	guest     bench.Library
	guestImpl *bench.Implementation
}

// openDevice opens the rank's GPU, unless it has tried already. The ranks of a host take the
// GPUs in turn, by their places on it, starting from the one that the user has named.
func (r *Rank) openDevice(t *sweep.Target, place int) error {
	if r.device != nil || r.deviceErr != nil {
		return r.deviceErr
	}
	r.device, r.deviceErr = t.Impl.OpenDevice(t.Config.Device, place)
	if r.deviceErr == nil {
		r.deviceInfo = r.device.Info()
	}
	return r.deviceErr
}

// openDeviceFirst opens the GPU of a worker that was started for one, and moves the worker
// to the CPUs near it. Some MPI libraries look for their GPU only in MPI_Init.
func (r *Rank) openDeviceFirst(t *sweep.Target) error {
	switch place, known := machine.PlaceOnHost(); {
	case t.Impl.OpenDevice == nil:
		return nil
	case t.Impl.GPU:
		if err := r.openDevice(t, 0); err != nil {
			return err
		}
	case t.Config.OnDevice && known:
		_ = r.openDevice(t, place) // The ranks agree on a failure when a case needs the GPU.
	}
	near := slices.DeleteFunc(machine.Affinity(), func(cpu int) bool { return !slices.Contains(r.deviceInfo.CPUs, cpu) })
	if len(near) > 0 {
		machine.Bind(near)
	}
	return nil
}

// describe returns the description of the rank's library, with that of its GPU.
func (r *Rank) describe() bench.Info {
	info := r.library.Info()
	if r.device == nil {
		return info
	}
	facts := maps.Clone(r.deviceInfo.Facts)
	maps.Copy(facts, info.Facts)
	info.Facts = facts
	info.Warnings = slices.Concat(info.Warnings, r.deviceInfo.Warnings)
	info.Devices = r.deviceInfo.Visible
	return info
}

// equip opens what a case needs, on every rank of the group, and returns their verdict on that.
func (r *Rank) equip(item sweep.Item) Verdict {
	if !item.NeedsDevice() {
		return Verdict{Status: Pass}
	}
	err := r.openFor(item)
	if missing, ok := errors.AsType[*bench.Missing](err); ok {
		err = &bench.Unfit{Reason: missing.Error()}
	} else if !recoverable(err) {
		err = &bench.Obstacle{Err: err}
	}
	return r.agree(err)
}

func (r *Rank) openFor(item sweep.Item) error {
	t := item.Target
	if err := r.openDevice(t, int(r.role.PlaceOnHost)); err != nil {
		return err
	}
	if number, named := item.Device(); named && number != r.deviceInfo.Number {
		return fmt.Errorf("the case names GPU %d, and its worker holds GPU %d", number, r.deviceInfo.Number)
	}
	if aware, ok := r.library.(bench.DeviceAware); ok && item.OnDevice() {
		return aware.CheckDeviceMemory()
	}
	if t.Over == nil || t.Impl == r.guestImpl {
		return nil
	}
	if err := r.closeGuest(); err != nil {
		return err
	}
	guest, err := t.Impl.Open(t.Config.On(r.device))
	if err == nil {
		r.guest = guest
		r.guestImpl = t.Impl
	}
	return err
}

// lend gives a trial the library and the GPU of its case.
func (r *Rank) lend(env *bench.Env, item sweep.Item) {
	env.Library = r.library
	if item.Target.Over != nil {
		env.Library = r.guest
	}
	if item.NeedsDevice() {
		env.Device = r.device
	}
}

// closeGuest is called by all ranks before their group changes, since a guest may hold a
// communicator of that group.
func (r *Rank) closeGuest() error {
	guest := r.guest
	r.guest = nil
	r.guestImpl = nil
	if guest == nil {
		return nil
	}
	return guest.Close()
}

// unload closes the guest, the library and the GPU, in that order.
func (r *Rank) unload() error {
	if err := r.closeGuest(); err != nil {
		return err
	}
	if err := r.library.Close(); err != nil || r.device == nil {
		return err
	}
	return r.device.Close()
}

// onOwnDevice adds this rank's GPU to a wrong result of a case with several ranks.
func onOwnDevice(env *bench.Env, err error) error {
	wrong, ok := errors.AsType[*bench.Wrong](err)
	if !ok || env.Device == nil || env.Group.Size() == 1 {
		return err
	}
	return bench.Wrongf(wrong.Property, "%s\nrank %d has GPU %d", wrong.Detail, env.Group.Rank(), env.Device.Info().Number)
}
