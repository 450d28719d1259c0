package mpi

// TakesCUDAMemory reports whether buffers may lie on an NVIDIA GPU, by the extension
// MPIX_Query_cuda_support. If the library lacks that, or MPI is not initialized, tells is false.
//
// Such a buffer is a slice at the device's address, which Go code must never read.
func (l *Library) TakesCUDAMemory() (takes, tells bool) {
	if l.missing() || l.world == nil || l.finalized {
		return false, false
	}
	query := l.function("MPIX_Query_cuda_support")
	if query == 0 {
		return false, false
	}
	return int32(query.Call()) == 1, true
}
