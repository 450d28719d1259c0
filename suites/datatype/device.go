package datatype

import (
	"errors"

	"github.com/hpcbench/hpcbench/bench"
)

// The layouts of the presets on a GPU.
const (
	timedDeviceLayout = "strided"
	deviceLayouts     = "contiguous,strided,particle,triangle,xface,yface,transpose,indexed,struct"
)

// checkMemory refuses on a GPU what a library with CUDA support does not promise there.
func (p params) checkMemory() error {
	if p.onDevice && (p.method != methodSend && p.method != methodContiguous || p.origin == originBottom) {
		return errors.New("memory=device is for the methods send and contiguous, with origin=buffer")
	}
	return nil
}

// pairsOfDevices returns the placements of two ranks with GPUs: on one host, and on two.
func pairsOfDevices(m bench.Machine) (pairs []bench.Placement) {
	for _, placement := range m.DeviceMemoryPlacements() {
		if placement.Ranks == 2 {
			pairs = append(pairs, placement)
		}
	}
	return pairs
}

// The cases on a GPU are small, since a library may copy each block of a type by a call of the driver.
func timedOnDevices(p bench.Preset, m bench.Machine) (sweeps []bench.Sweep) {
	for _, placement := range pairsOfDevices(m) {
		sweeps = append(sweeps, bench.Sweepf("layout=%s/method=send,contiguous/n=%s/memory=device/%s", timedDeviceLayout, bench.Pick(p, "64", "256", "16..4K"), placement))
	}
	return sweeps
}

func checkedOnDevices(p bench.Preset, m bench.Machine) (sweeps []bench.Sweep) {
	for _, placement := range pairsOfDevices(m) {
		sweeps = append(sweeps, bench.Sweepf("layout=%s/method=send/n=1,33/receive=same,dense/memory=device/%s", deviceLayouts, placement))
		if p != bench.Quick {
			sweeps = append(sweeps,
				bench.Sweepf("layout=%s/method=send/n=12/receive=same,scattered/mode=synchronous,nonblocking,sendrecv,overlapped,bcast,alltoall/memory=device/%s", deviceLayouts, placement),
				bench.Sweepf("layout=%s/method=send/n=4097,%d/memory=device/%s", timedDeviceLayout, bench.Pick(p, 0, 20000, 300000), placement))
		}
	}
	return sweeps
}
