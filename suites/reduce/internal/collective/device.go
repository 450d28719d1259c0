package collective

import (
	"errors"

	"github.com/hpcbench/hpcbench/bench"
)

// mostDeviceSlots bounds the buffers of a timed call in place on a GPU, since each is
// copied there and back around every batch.
const mostDeviceSlots = 16

// checkMemory refuses on a GPU what a library with CUDA support does not promise there.
func (p *params) checkMemory() error {
	switch {
	case !p.onDevice:
		return nil
	case p.isUserDefined():
		return errors.New("memory=device takes the predefined operators, since a user's runs on the host")
	case p.nonblocking || p.pending > 1 || p.call == reduceLocal:
		return errors.New("memory=device takes the blocking collectives, since Open MPI supports no other reduction there")
	}
	return nil
}

func timedOnDevices(p bench.Preset, m bench.Machine) (sweeps []bench.Sweep) {
	const floatSum = "op=sum/type=f32/memory=device"
	for _, place := range m.DeviceMemoryPlacements() {
		sweeps = append(sweeps, onPlacement(place, "call=allreduce/"+floatSum+"/n="+bench.Pick(p, "2", "2,64K,4M", "2..16M"))...)
		if p == bench.Full {
			sweeps = append(sweeps, onPlacement(place, "call=reduce,reducescatter/"+floatSum+"/n=1K,1M")...)
		}
	}
	return sweeps
}

// checkedOnDevices keeps to the types for which libraries have code of their own on a GPU.
func checkedOnDevices(p bench.Preset, m bench.Machine) (sweeps []bench.Sweep) {
	for _, place := range m.DeviceMemoryPlacements() {
		cases := []string{collectives + "/op=sum/type=i32,f64/n=1,1000/place=out,in/memory=device"}
		if p != bench.Quick {
			cases = append(cases,
				"call=allreduce,reduce/op=sum,prod,min,max/type=i32,i64,f32,f64/n=1025/dist=extremes/memory=device",
				"call=allreduce/op=band,bor,bxor,land,lor,minloc,maxloc/type=int/n=100/memory=device",
				collectives+"/op=sum/type=f32/n=0,3,65537,"+bench.Pick(p, "", "1048583", "1048583,33554467")+"/align=line,element/repeat=2/memory=device")
		}
		sweeps = append(sweeps, onPlacement(place, cases...)...)
	}
	return sweeps
}
