package datatype

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
	"github.com/hpcbench/hpcbench/suites/internal/program"
)

//go:embed reproduce.tmpl
var templateText string

var template = program.New(templateText)

// A programSource fills the template of a case on MPI. Whatever the method, its program moves
// data from one view to another, either of which may be packed bytes. It sends one way only.
type programSource struct {
	program.Frame
	params
	Types    layout.TypeSource
	From, To *end
	// Elements counts the basic elements that arrive.
	Elements int
}

// An end is one of the two buffers, and its type.
type end struct {
	layout.View
	Name, Handle string
	// Offsets is the function that places its data, or "" if that is contiguous.
	Offsets, function string
	// Absolute is the type that holds its addresses, with origin=bottom.
	Absolute string
}

func reproduce(f bench.Failure) (bench.Program, error) {
	s := &programSource{Frame: program.NewFrame(f), params: parse(f.Case)}
	s.Types.Children = s.children
	v := s.view()
	packed := layout.Bytes(v.Size())
	from, to := v.Without(s.missing), v.Receiver(s.receive)
	s.Elements = from.Whole().Elements()
	switch s.method {
	case methodPack:
		to = packed
	case methodUnpack:
		from = packed
	case methodManual, methodContiguous:
		from, to = packed, packed
		s.Elements = packed.Count
	}
	if s.source == sourcePacked {
		from = layout.Bytes(from.Size())
	}
	if s.receive == layout.Packed {
		s.Elements = from.Size()
	}
	s.describeEnds(from, to)
	return template.Program(s, impl.MPIToolchain(&s.Frame))
}

func (s *programSource) describeEnds(from, to layout.View) {
	s.From = &end{View: from, Name: "source", Handle: "MPI_PACKED", function: "source_offset"}
	s.To = &end{View: to, Name: "destination", Handle: "MPI_PACKED", function: "destination_offset"}
	switch {
	case from == to && !s.sendsPacked():
		s.From.Handle = s.Types.Commit(from.Element, "type")
		s.To.Handle = s.From.Handle
		s.From.function = "offset"
		s.To.function = "offset"
	case s.method == methodPack:
		s.From.Handle = s.Types.Commit(from.Element, "type")
	case s.method == methodUnpack:
		s.To.Handle = s.Types.Commit(to.Element, "type")
	default:
		if s.source != sourcePacked {
			s.From.Handle = s.Types.Commit(from.Element, "sendtype")
		}
		if s.receive != layout.Packed {
			s.To.Handle = s.Types.Commit(to.Element, "recvtype")
		}
	}
	if s.Measures() != "" {
		return
	}
	for _, e := range []*end{s.From, s.To} {
		e.Offsets = e.OffsetSource(e.function)
		if s.origin == originBottom && e.Handle != "MPI_PACKED" {
			e.Absolute = "absolute_" + e.Name
		}
	}
}

// Measures spells the statements that check the measures of the types, or returns ""
// if the program is to move data.
func (s *programSource) Measures() string {
	if s.method != methodCommit && !layout.IsMeasure(s.Property) {
		return ""
	}
	var checks []string
	for _, e := range []*end{s.From, s.To} {
		if e.Handle != "MPI_PACKED" {
			checks = append(checks, layout.MeasuresSource(e.Element, e.Handle, s.Property))
		}
	}
	statements := strings.Join(slices.Compact(checks), "\n")
	if strings.Contains(statements, "&lb") {
		statements = "MPI_Aint lb, extent;\n" + statements
	}
	if strings.Contains(statements, "&size") {
		statements = "MPI_Count size;\n" + statements
	}
	return statements + "\n"
}

// Span returns the bytes of the buffer.
func (e *end) Span() int {
	_, span := e.Bounds()
	return span
}

// Origin spells the address of offset 0.
func (e *end) Origin() string {
	origin, _ := e.Bounds()
	return program.Plus(e.Name, strconv.Itoa(origin))
}

// Index spells the index in the buffer of a byte of its data.
func (e *end) Index(k string) string {
	if e.Offsets != "" {
		k = e.function + "(" + k + ")"
	}
	origin, _ := e.Bounds()
	return program.Plus(strconv.Itoa(origin), k)
}

// Part spells the address, the count and the type of some elements from a first one on.
func (e *end) Part(first, count string) string {
	if e.Absolute != "" {
		return "MPI_BOTTOM, " + count + ", " + e.Absolute
	}
	return program.Plus(e.Origin(), program.Times(first, e.Element.Extent())) + ", " + count + ", " + e.Handle
}

// Address spells the first of the arguments of Part.
func (e *end) Address(first string) string {
	address, _, _ := strings.Cut(e.Part(first, ""), ", ")
	return address
}

// Type spells the last.
func (e *end) Type() string {
	if e.Absolute != "" {
		return e.Absolute
	}
	return e.Handle
}

// All spells the arguments of the whole buffer.
func (e *end) All() string { return e.Part("0", strconv.Itoa(e.Count)) }

// Share spells those of one among equal shares. The type of an end with absolute addresses
// is not used for a share, as in the suite.
func (e *end) Share(index string, shares int) string {
	relative := *e
	relative.Absolute = ""
	each := e.Count / shares
	return relative.Part(program.Times(index, each), strconv.Itoa(each))
}

// Shares spells the arguments of a buffer that holds all those shares.
func (e *end) Shares(shares int) string { return e.Part("0", strconv.Itoa(e.Count/shares)) }

// Method returns the value of that axis.
func (s *programSource) Method() string { return string(s.method) }

// Mode returns the value of that axis.
func (s *programSource) Mode() string { return string(s.mode) }

// Bools reports whether bytes must be 0 or 1.
func (s *programSource) Bools() bool { return layout.HasBools(s.view().Element) }

// Specials spells the words of the data, if the type is a floating-point one that a library
// might copy through arithmetic. Otherwise it returns "".
func (s *programSource) Specials() string {
	if slices.Contains([]datatype.Type{datatype.Float32, datatype.Float64, datatype.Complex64, datatype.Complex128}, s.view().Element) {
		return layout.SpecialsSource()
	}
	return ""
}

// Arrives spells the bytes that reach this rank, as [message.arrives] has them.
func (s *programSource) Arrives() string {
	size := strconv.Itoa(s.From.Size())
	_, isExchange := exchanges[s.mode]
	switch {
	case s.method.isLocal():
	case !isExchange && s.ranks > 1:
		return size + " && rank > 0"
	case s.root == allRoots:
	case s.mode == bcast:
		return fmt.Sprintf("%s && rank != %d", size, s.root)
	case s.mode == gather:
		return fmt.Sprintf("%s && rank == %d", size, s.root)
	case s.mode == scatter:
		return strconv.Itoa(s.From.Size() / s.ranks)
	}
	return size
}

// Sent spells which byte of the source's data arrives as byte k.
func (s *programSource) Sent() string {
	if s.mode != scatter && s.mode != alltoall {
		return "k"
	}
	each := max(s.From.Size()/s.ranks, 1)
	return fmt.Sprintf("%s + k %% %d", program.Times("rank", each), each)
}

// Roots spells the head of the loop over the roots.
func (s *programSource) Roots() string {
	if s.root == allRoots {
		return "for (int root = 0; root < RANKS; root++)"
	}
	return fmt.Sprintf("const int root = %d;", s.root)
}

// Filled spells the share that a scatter fills.
func (s *programSource) Filled() string {
	if s.root == allRoots {
		return "root"
	}
	return "0"
}

// Halves returns the elements in the first of two messages at each end, and then in the second.
func (s *programSource) Halves() [4]string {
	sent := s.From.Count / 2
	received := sent * (s.To.Count / max(s.From.Count, 1))
	return [4]string{strconv.Itoa(sent), strconv.Itoa(received), strconv.Itoa(s.From.Count - sent), strconv.Itoa(s.To.Count - received)}
}

// Counts spells the check of a status, or returns "" if no count is in doubt.
func (s *programSource) Counts() string {
	if s.Property != countsProperty && s.mode != probed {
		return ""
	}
	count := wantCount(s.To.Element, s.From.Size())
	want := strconv.Itoa(count)
	if count == mpi.Undefined {
		want = "MPI_UNDEFINED"
	}
	check := func(function, want string) string {
		return fmt.Sprintf("%s(&status, %s, &count);\nEXPECT(count == %s, \"%[1]s: got %%d, want %%d\", count, %[3]s);\n", function, s.To.Type(), want)
	}
	if s.mode != probed {
		return "int count;\n" + check("MPI_Get_count", want)
	}
	return "int count;\n" + check("MPI_Get_count", want) + check("MPI_Get_elements", strconv.Itoa(s.Elements))
}

// Pieces returns the calls among which the elements are packed.
func (s *programSource) Pieces() int { return s.pieces }

// Others returns how many other types are made before the case's own, and in all.
func (s *programSource) Others() [2]int { return [2]int{(s.alive - 1) / 2, s.alive - 1} }
