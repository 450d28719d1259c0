package mpi

import "github.com/hpcbench/hpcbench/native"

// A Status describes a message that has arrived.
type Status struct {
	lib *Library // This field comes first, so that raw is aligned to 8 bytes.
	raw [statusBytes / 4]int32
}

// status ends a call whose last argument receives a status.
func (k *call) status() (*Status, error) {
	s := &Status{lib: k.lib}
	if k.recording != nil {
		return s, k.constant("MPI_STATUS_IGNORE").do()
	}
	return s, k.pass(native.Ptr(&s.raw)).do()
}

// missing reports whether s is nil or the zero value.
func (s *Status) missing() bool { return s == nil || s.lib == nil }

// Source returns the rank that sent the message, or [AnySource] for a nil status.
func (s *Status) Source() int {
	if s.missing() {
		return AnySource
	}
	return s.lib.peer(int(s.raw[abis[s.lib.abi].statusSource]))
}

// Tag returns the message's tag, or [AnyTag] for a nil status.
func (s *Status) Tag() int {
	if s.missing() {
		return AnyTag
	}
	return max(AnyTag, int(s.raw[abis[s.lib.abi].statusSource+1]))
}

// Count returns how many elements of t the message has, or [Undefined] if that
// is no whole number.
func (s *Status) Count(t *Datatype) (int, error) { return s.ask("MPI_Get_count", t) }

// Elements returns how many basic elements the message has when it is received as t.
func (s *Status) Elements(t *Datatype) (int, error) { return s.ask("MPI_Get_elements", t) }

// ask calls a function that gives a count of a status in a datatype.
func (s *Status) ask(function string, t *Datatype) (int, error) {
	if s.missing() {
		return 0, errNil(function, "status")
	}
	n, err := s.lib.begin(function).pass(native.Ptr(&s.raw)).datatype(t).integer()
	if int64(n) == s.lib.constants["MPI_UNDEFINED"] {
		n = Undefined
	}
	return n, err
}

// poll ends a call whose last arguments receive a flag and, if that is set, a status.
func (k *call) poll() (*Status, error) {
	var flag int32
	s, err := k.require(k.recording == nil, "cannot be recorded").pass(native.Ptr(&flag)).status()
	if flag == 0 {
		return nil, err
	}
	return s, err
}
