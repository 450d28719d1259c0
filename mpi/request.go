package mpi

import (
	"errors"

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

// begin starts a call whose first argument is the address of the request's handle.
func (r *Request) begin(name string) *call {
	if r == nil || r.call == nil {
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

// WaitAll waits until all the operations are complete.
func WaitAll(requests ...*Request) error {
	var all error
	for _, r := range requests {
		_, err := r.Wait()
		all = errors.Join(all, err)
	}
	return all
}
