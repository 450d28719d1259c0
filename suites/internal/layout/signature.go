package layout

import (
	"slices"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
)

// A signature is the basic types of a type map, in order, with equal neighbours
// as one run. Two types match in a message if their signatures do.
type signature []run

type run struct {
	basic datatype.Type
	count int
}

func signatureOf(t datatype.Type) (s signature) {
	reference.Flatten(t, func(e reference.Entry) {
		if last := len(s) - 1; last >= 0 && s[last].basic == e.Type {
			s[last].count += e.Count
		} else {
			s = append(s, run{e.Type, e.Count})
		}
	})
	return s
}

// prefix returns the signature of the first n basic elements.
func (s signature) prefix(n int) (p signature) {
	for _, r := range s {
		r.count = min(r.count, n)
		if r.count > 0 {
			p = append(p, r)
		}
		n -= r.count
	}
	return p
}

// structure lays the signature out as a struct of aligned members. They lie in order,
// or if scattered, backwards and with a gap of one element after each member.
func (s signature) structure(scattered bool) datatype.Type {
	types := make([]datatype.Type, len(s))
	lengths := make([]int, len(s))
	offsets := make([]int, len(s))
	members := slices.All(s)
	gap := 0
	if scattered {
		members = slices.Backward(s)
		gap = 1
	}
	end := 0
	for i, r := range members {
		types[i] = r.basic
		lengths[i] = r.count
		offsets[i] = roundUp(end, r.basic.Alignment())
		end = offsets[i] + (r.count+gap)*r.basic.Size()
	}
	t := datatype.Struct(lengths, offsets, types)
	return datatype.Resized(0, roundUp(end, t.Alignment()), t)
}

// A Receiver says how the type of a receive differs from that of the send.
type Receiver string

// The receivers.
const (
	Same      Receiver = "same"      // the sender's type
	Dense     Receiver = "dense"     // its signature, with no gaps but those of alignment
	Scattered Receiver = "scattered" // its signature, with other gaps
	Packed    Receiver = "packed"    // MPI_PACKED
)

// Receiver returns the view that receives v in the given way.
func (v View) Receiver(kind Receiver) View {
	switch kind {
	case Same:
		return v
	case Packed:
		return Bytes(v.Size())
	}
	s := signatureOf(v.Element)
	if len(s) != 1 {
		return View{s.structure(kind == Scattered), v.Count}
	}
	element := s[0].basic
	if kind == Scattered {
		element = datatype.Resized(0, 3*element.Size(), element)
	}
	return View{element, v.Count * s[0].count}
}

// Without returns a view whose signature is that of v but for its last missing
// basic elements. The view must have at least that many.
func (v View) Without(missing int) View {
	if missing == 0 {
		return v
	}
	s := signatureOf(v.Element)
	each := v.Element.Elements()
	sent := v.Count*each - missing
	whole := s.structure(false)
	rest := s.prefix(sent % each).structure(false)
	lengths := []int{sent / each, 1}
	offsets := []int{0, sent / each * whole.Extent()}
	return View{datatype.Struct(lengths, offsets, []datatype.Type{whole, rest}), 1}
}
