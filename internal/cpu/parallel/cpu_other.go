//go:build !linux

package parallel

func yieldCPU()    {}
func thisCPU() int { return 0 }
func leaveCPU(int) {}
