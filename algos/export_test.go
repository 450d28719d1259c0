package algos

// LowerThresholds lowers the sizes in bytes from which threads start and stores
// stream, so that short inputs take the paths of long ones. It returns the function
// that restores them.
func LowerThresholds(grain, stream int) (restore func()) {
	oldGrain := grainBytes
	oldStream := streamBytes
	grainBytes = min(grain, grainBytes)
	streamBytes = min(stream, streamBytes)
	return func() {
		grainBytes = oldGrain
		streamBytes = oldStream
	}
}

// KeepToShares says whether operations run as they do on several NUMA nodes. It returns
// the function that restores the host's answer.
func KeepToShares(keep bool) (restore func()) {
	old := keepToShares
	keepToShares = func() bool { return keep }
	return func() { keepToShares = old }
}
