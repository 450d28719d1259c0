package mpi

import (
	"strings"

	"github.com/hpcbench/hpcbench/native"
)

// An Operation is a send, a receive or a collective with its arguments, but for the
// communicator. MPI has each in three forms: [Comm.Do] makes the blocking call,
// [Comm.NewBatch] takes the nonblocking one, and [Comm.InitBatch] the persistent one.
type Operation struct {
	name      string // of the blocking function, without MPI_
	arguments func(k *call, c *Comm)
	kind      operationKind
	large     bool
	garbage   bool
}

type operationKind int

const (
	collectiveKind operationKind = iota
	sendKind
	receiveKind
)

// Send is the operation of [Comm.Send].
func Send(b Buffer, dest, tag int) Operation {
	return Operation{name: "Send", kind: sendKind, arguments: func(k *call, _ *Comm) { k.message(b, dest, tag) }}
}

// Recv is the operation of [Comm.Recv].
func Recv(b Buffer, source, tag int) Operation {
	return Operation{name: "Recv", kind: receiveKind, arguments: func(k *call, _ *Comm) { k.message(b, source, tag) }}
}

// WithLargeCounts returns the operation that calls the large-count function, such as
// MPI_Bcast_c, whatever its counts are. Other operations call that function only for
// a count or a displacement that does not fit a C int.
func (op Operation) WithLargeCounts() Operation {
	op.large = true
	return op
}

// WithGarbage returns the operation that passes an address of no memory, a negative
// count and MPI_DATATYPE_NULL for the arguments that the standard says are ignored.
// Other operations pass an empty buffer there. It is for testing a library.
func (op Operation) WithGarbage() Operation {
	op.garbage = true
	return op
}

// Do makes the blocking call of an operation. Only a receive has a status.
func (c *Comm) Do(op Operation) (*Status, error) {
	k := op.bind(c, "MPI_"+op.name)
	if op.kind == receiveKind {
		return k.status()
	}
	return nil, k.do()
}

// nonblocking returns the call that starts the operation, but for its request.
func (op Operation) nonblocking(c *Comm) *call {
	return op.bind(c, "MPI_I"+strings.ToLower(op.name))
}

// persistent returns the call that makes the operation's persistent request, but for that request.
func (op Operation) persistent(c *Comm) *call {
	if op.kind != collectiveKind {
		return op.bind(c, "MPI_"+op.name+"_init")
	}
	return op.bind(c, c.Library().persistentPrefix()+op.name+"_init").constant("MPI_INFO_NULL")
}

// bind returns the call of a function with the operation's arguments and the communicator.
func (op Operation) bind(c *Comm, function string) *call {
	k := c.begin(function)
	if op.arguments == nil {
		return k.lacks("operation")
	}
	k.large = op.large
	k.garbage = op.garbage
	op.arguments(k, c)
	if k.large && !op.large {
		// The arrays that came before the large count were too narrow.
		return op.WithLargeCounts().bind(c, function)
	}
	return k.comm(c)
}

// HasPersistentCollectives reports whether [Comm.InitBatch] takes collectives. They
// came with MPI 4, and Open MPI 4 has them as an extension.
func (l *Library) HasPersistentCollectives() bool {
	return l.defines(l.persistentPrefix() + "Bcast_init")
}

func (l *Library) persistentPrefix() string {
	if !l.defines("MPI_Bcast_init") && l.defines("MPIX_Bcast_init") {
		return "MPIX_"
	}
	return "MPI_"
}

func (l *Library) defines(function string) bool { return !l.missing() && l.function(function) != 0 }

// The garbage for ignored arguments. The address is in the page that no process maps.
const (
	garbageAddress = 0xbad
	garbageCount   = -12345
)

// ignores reports whether the call passes garbage for a buffer.
func (k *call) ignores(b Buffer) bool { return k.garbage && b.absent() }

// ignoredPointer passes the address of a buffer that has no meaning, unless it is [InPlace].
func (k *call) ignoredPointer(b Buffer) *call {
	if b.inPlace {
		return k.pointer(b)
	}
	return k.pass(native.Int(garbageAddress))
}

// optionalShares is [call.shares] for a buffer that the library may have to ignore.
func (k *call) optionalShares(b Buffer, n int) *call {
	if !k.ignores(b) {
		return k.shares(b, n)
	}
	return k.ignoredPointer(b).count(garbageCount).constant("MPI_DATATYPE_NULL")
}

// optionalBuffer is [call.buffer] for one that the library may have to ignore.
func (k *call) optionalBuffer(b Buffer) *call { return k.optionalShares(b, 1) }

// optionalParts is [call.parts] for a buffer that the library may have to ignore.
func (k *call) optionalParts(b Buffer, p Parts, ranks int) *call {
	if !k.ignores(b) {
		return k.parts(b, p, ranks)
	}
	return k.ignoredPointer(b).garbageArrays(2).constant("MPI_DATATYPE_NULL")
}

// inPlacePerRank passes MPI_IN_PLACE where [call.perRank] passes buffers.
func (k *call) inPlacePerRank(ranks int) *call {
	if k.garbage {
		return k.pointer(InPlace).garbageArrays(3)
	}
	address := len(k.args)
	k.perRank(make([]Buffer, ranks), ranks)
	k.args[address] = native.Int(k.value("MPI_IN_PLACE"))
	return k
}

func (k *call) garbageArrays(n int) *call {
	for range n {
		k.pass(native.Int(garbageAddress))
	}
	return k
}
