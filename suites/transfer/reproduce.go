package transfer

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
	"github.com/hpcbench/hpcbench/suites/internal/program"
)

//go:embed reproduce.tmpl
var templateText string

var template = program.New(templateText)

// A source fills the template of a case. The program writes what each buffer must hold into
// a twin of it, and compares the two, gaps and all.
//
// A rank's shape is a number of C. With types=same there is only one, and the program names none.
type source struct {
	program.Frame
	params
	Types layout.TypeSource
	// shapes has one type, or with types=mixed all three.
	shapes  []*elementType
	handles []string
	// Origin is the index of offset 0 in the memory of a block or an array.
	Origin int
}

func reproduce(f bench.Failure) (bench.Program, error) {
	s := &source{Frame: program.NewFrame(f), params: parse(f.Case)}
	s.Slots = s.pending
	if s.view.Element.Alignment() > 1 {
		s.Unit = 8
	}
	if s.reversed {
		s.Split = "0, -rank"
	}
	names := []string{"type"}
	if s.mixed {
		names = []string{"layout", "dense", "scattered"}
	}
	for i, name := range names {
		one := s.shape(shape(i))
		t := newElementType(one, nil)
		origin, _ := t.bounds(1)
		s.Origin = max(s.Origin, origin)
		s.shapes = append(s.shapes, t)
		s.handles = append(s.handles, s.Types.Commit(one.Element, name))
	}
	return template.Program(s, impl.MPIToolchain(&s.Frame))
}

// Family names the part of the template that makes the calls.
func (s *source) Family() string {
	if s.call == barrier {
		return "barrier"
	}
	return [...]string{pairFamily: "pair", collectiveFamily: "collective", oneSidedFamily: "one-sided"}[s.call.family()]
}

// Is reports whether an axis has a value.
func (s *source) Is(axis, value string) bool { return s.Case.Get(axis) == value }

// N returns the elements of the layout in a message.
func (s *source) N() int { return s.view.Count }

// Size returns the bytes of data in one of them.
func (s *source) Size() int { return s.view.Element.Size() }

// Root returns the value of that axis.
func (s *source) Root() int { return s.root }

// Offsets spells the functions that place the data of the shapes.
func (s *source) Offsets() string {
	if !s.mixed {
		return s.offsetSource(0, "offset")
	}
	var functions, names []string
	for i := range s.shapes {
		name := fmt.Sprint("offset", i)
		function := s.offsetSource(i, name)
		if function == "" {
			function = "static long " + name + "(long k) { return k; }"
		}
		if i > 0 && strings.HasPrefix(function, "//") {
			_, function, _ = strings.Cut(function, "\n") // The first function has that comment.
		}
		functions = append(functions, function)
		names = append(names, name)
	}
	return strings.Join(functions, "\n") + "\nstatic long (*const offsets[])(long) = {" + strings.Join(names, ", ") + "};"
}

func (s *source) offsetSource(shape int, name string) string {
	return layout.View{Element: s.shapes[shape].datatype, Count: 2}.OffsetSource(name)
}

// Place spells the index in a block of byte k of its data.
func (s *source) Place() string {
	offset := "k"
	switch {
	case s.mixed:
		offset = "offsets[shape](k)"
	case s.Offsets() != "":
		offset = "offset(k)"
	}
	return program.Plus(strconv.Itoa(s.Origin), offset)
}

// Tables spells the arrays that describe the shapes.
func (s *source) Tables() string {
	if !s.mixed {
		return ""
	}
	return fmt.Sprintf("// The types have one signature. An element of the first is so many of each.\n"+
		"const struct { MPI_Datatype type; long count, extent; } shapes[] = %s;",
		program.List(len(s.shapes), func(i int) string {
			return fmt.Sprintf("{%s, %d, %d}", s.handles[i], s.shapes[i].perElement, s.shapes[i].extent)
		}))
}

// A typed is a shape, as the program spells it.
type typed struct {
	*source
	shape string
}

// Sending returns the shape of that side of a rank, as [member.typeOf] does.
func (s *source) Sending(rank string) typed { return s.typed(rank, sending) }

// Receiving returns the shape of its other side.
func (s *source) Receiving(rank string) typed { return s.typed(rank, receiving) }

func (s *source) typed(rank string, on side) typed {
	sum := program.Plus(rank, strconv.Itoa(int(on)))
	if strings.Contains(sum, " ") {
		sum = "(" + sum + ")"
	}
	return typed{s, fmt.Sprintf("%s %% %d", sum, shapes)}
}

// Handle spells the datatype.
func (t typed) Handle() string {
	if t.mixed {
		return "shapes[" + t.shape + "].type"
	}
	return t.handles[0]
}

// Count spells the count of some elements of the layout.
func (t typed) Count(elements string) string {
	if t.mixed {
		return strings.TrimPrefix(elements+" * shapes["+t.shape+"].count", "1 * ")
	}
	return elements
}

// Bytes spells the extent of a count.
func (t typed) Bytes(count string) string {
	if t.mixed {
		return count + " * shapes[" + t.shape + "].extent"
	}
	if t.shapes[0].extent == 1 {
		return count
	}
	return fmt.Sprintf("%s * %dL", count, t.shapes[0].extent)
}

// Block spells the address, the count and the datatype of some elements in a block.
func (t typed) Block(block, elements string) string {
	return program.Plus(block, strconv.Itoa(t.Origin)) + ", " + t.Count(elements) + ", " + t.Handle()
}

// Fill spells the statement that writes a message into a block.
func (t typed) Fill(block, elements, from, to, call string) string {
	if t.mixed {
		block += ", " + t.shape
	}
	return program.Call("fill", block, elements, from, to, call)
}

// Span returns the most bytes that some elements of the layout take, in any shape.
func (s *source) Span(elements int) (most int) {
	for _, t := range s.shapes {
		origin, span := t.bounds(elements * t.perElement)
		most = max(most, span-origin+s.Origin)
	}
	return most
}

// Area returns the bytes from one block to the next, where each has an area of its own.
func (s *source) Area() int { return alignArea(s.Span(s.N())) }

// Blocks returns the bytes of some such blocks.
func (s *source) Blocks(blocks int) int { return (blocks-1)*s.Area() + s.Span(s.N()) }

// Function returns the name of a function of MPI in the case's width of counts.
func (s *source) Function(name string) string {
	if s.Large() {
		return name + "_c"
	}
	return name
}

// Large reports whether the program calls the large-count functions.
func (s *source) Large() bool { return s.large || s.needsLargeCounts() }

// Messages returns how many a rank sends at once.
func (s *source) Messages() int {
	if s.call == pingpong {
		return 1
	}
	return window
}

// DataTag returns the tag of those messages.
func (*source) DataTag() int { return dataTag }

// Summand spells the type of the numbers of a sum, or returns "" for any other call.
func (s *source) Summand() string {
	if !s.sums() {
		return ""
	}
	return map[datatype.Type]string{datatype.Uint32: "uint32_t", datatype.Uint64: "uint64_t", datatype.Float64: "double"}[s.number()]
}

// Window returns the bytes of a window that has origins, as [oneSided.windowOf] does.
func (s *source) Window() int {
	origins := 1
	if s.target == rootTarget {
		origins = s.ranks
	}
	o := oneSided{member: &member{params: s.params}}
	return 2*windowMargin + s.Blocks(o.blockOf(origins-1, s.pending-1)+1)
}

// Remote spells the index in a window of the block for an origin's call in the present slot.
func (s *source) Remote(origin string) string {
	if s.target != rootTarget {
		origin = "0"
	}
	block := program.Plus(program.Times(origin, s.pending), strings.Trim(s.Slot(), "[]"))
	switch {
	case s.sums():
		block = "0"
	case s.replace:
		block = origin
	}
	if strings.Contains(block, "+") {
		block = "(" + block + ")"
	}
	return program.Plus(strconv.Itoa(windowMargin), program.Times(block, s.Area()))
}

// Target spells the body of the function that gives the target of rank r, or -1.
func (s *source) Target() string {
	switch s.target {
	case nextTarget:
		return "return (r + 1) % RANKS;"
	case rootTarget:
		return fmt.Sprintf("return r < RANKS ? %d : -1;", s.root)
	}
	return fmt.Sprintf("return r < %d ? r + RANKS / 2 : -1;", s.origins())
}

// DisplacementUnit spells that of a rank's window.
func (s *source) DisplacementUnit(rank string) string {
	if s.mixed {
		return fmt.Sprintf("(%d >> %s %% 3)", areaAlignment, rank)
	}
	return "1"
}
