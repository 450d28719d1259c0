//go:build !linux

package parallel

// Other systems bind no thread.
type affinity struct{}

func currentAffinity() affinity  { return affinity{} }
func affinityOf(...int) affinity { return affinity{} }
func (affinity) apply()          {}

func yieldCPU()       {}
func thisCPU() int    { return 0 }
func thisThread() int { return 0 }
func moveTo(int)      {}
func leaveCPU(int)    {}
