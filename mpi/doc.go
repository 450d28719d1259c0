// Package mpi binds any MPI at run time: Open MPI 4 and 5, MPICH and the
// libraries that share its ABI (Intel MPI, MVAPICH, Cray), and the standard ABI
// of MPI 5. It needs no header and links nothing, so one binary serves them all.
//
//	lib, err := mpi.Open("") // the library that the dynamic loader finds
//	world, err := lib.Init()
//	defer lib.Finalize()
//	sums := []float64{1, 2}
//	err = world.Allreduce(mpi.InPlace, mpi.Slice(sums), mpi.Sum)
//
// A [Buffer] is MPI's triple of address, count and datatype. [Slice] makes one
// from a slice of numbers, and [Typed] from any memory and a [Datatype]. Every
// call checks that MPI stays inside the slice, and that each number fits the C
// type that takes it. A slice that is too short gives an error such as "mpi: recv
// has 3 elements, need 5". What MPI itself refuses comes back as an *[Error].
//
// Any Go slice is safe to pass on an RDMA network, although the runtime releases
// pages where registration caches cannot see it. Before a slice's first use, the
// binding makes those caches drop its pages. Memory that the caller maps and
// unmaps by system calls needs [Forget].
//
// A nil handle is an error, and a nil communicator has no ranks.
//
// [Library.Commit] makes a datatype from a [datatype.Type], and [NewOp] an
// operator from a Go function. [Comm.Record] keeps calls instead of making
// them, so that a C loop can replay them without the cost of cgo.
//
// Calls go to the MPI_ entry points, never to PMPI_, so a profiling tool sees
// them all, whether it is preloaded or is the file given to [Open].
package mpi
