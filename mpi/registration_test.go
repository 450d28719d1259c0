package mpi

import "testing"

// BenchmarkAdmit shows what a call that is not replayed pays for each Go slice.
func BenchmarkAdmit(b *testing.B) {
	b.Run("seen", func(b *testing.B) {
		memory := make([]byte, 1<<20)
		for b.Loop() {
			seenHeap.admit(memory)
		}
	})
	b.Run("new", func(b *testing.B) {
		for b.Loop() {
			seenHeap.admit(make([]byte, 64))
		}
	})
}
