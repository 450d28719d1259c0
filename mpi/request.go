package mpi

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/native"
)

// A Request is an operation in progress. Its buffers must be left alone until
// it is complete; they stay alive that long even if nothing refers to them.
type Request struct {
	handle handle
	call   *call
}

// start ends a call whose last argument receives a request.
func (k *call) start() (*Request, error) {
	r := &Request{call: k}
	if err := k.pass(native.Ptr(&r.handle)).do(); err != nil {
		return nil, err
	}
	if k.recording == nil {
		k.lib.pending.Store(r, nil)
	}
	return r, nil
}

func (r *Request) missing() bool { return r == nil || r.call == nil }

// begin starts a call whose first argument is the address of the request's handle.
func (r *Request) begin(name string) *call {
	if r.missing() {
		return refusal(name, "request")
	}
	k := r.call.lib.begin(name)
	k.recording = r.call.recording
	return k.pass(native.Ptr(&r.handle))
}

// Wait waits until the operation is complete. Only a receive has a status with a meaning.
func (r *Request) Wait() (*Status, error) {
	k := r.begin("MPI_Wait")
	defer k.lib.pending.Delete(r)
	return k.status()
}

// Test is [Request.Wait] without the wait: it returns nil while the operation goes on.
func (r *Request) Test() (*Status, error) {
	s, err := r.begin("MPI_Test").poll()
	if s != nil {
		r.call.lib.pending.Delete(r)
	}
	return s, err
}

// WaitAll waits until all the operations are complete, by MPI_Waitall. Recorded
// requests do not lie in one array, so each gets an MPI_Wait; a [Batch] has no such limit.
func WaitAll(requests ...*Request) error {
	if len(requests) == 0 {
		return nil
	}
	if slices.ContainsFunc(requests, (*Request).missing) {
		return errNil("MPI_Waitall", "request")
	}
	if slices.ContainsFunc(requests, func(r *Request) bool { return r.call.recording != nil }) {
		return waitEach(requests)
	}
	l := requests[0].call.lib
	// With threads, this release hangs in MPI_Waitall if a request has already failed.
	if l.threaded && strings.HasPrefix(l.version, "Open MPI v4.") {
		return waitEach(requests)
	}
	width := abis[l.abi].handleBytes
	array := newRequestArray(l, len(requests))
	memory := cast.Bytes(array.storage)
	for i, r := range requests {
		binary.LittleEndian.PutUint64(memory[i*width:], uint64(r.handle))
	}
	_, err := l.begin("MPI_Waitall").requests(array).statuses(len(requests))
	for i, r := range requests {
		// The library has set the request to MPI_REQUEST_NULL, for which one may wait again.
		var word [8]byte
		copy(word[:width], memory[i*width:])
		r.handle = handle(binary.LittleEndian.Uint64(word[:]))
		l.pending.Delete(r)
	}
	return err
}

func waitEach(requests []*Request) error {
	var all error
	for _, r := range requests {
		_, err := r.Wait()
		all = errors.Join(all, err)
	}
	return all
}
