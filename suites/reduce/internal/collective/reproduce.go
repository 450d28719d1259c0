package collective

import (
	stdbytes "bytes"
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	types "github.com/hpcbench/hpcbench/suites/internal/layout"
	"github.com/hpcbench/hpcbench/suites/internal/program"
)

//go:embed reproduce.tmpl
var templateText string

var template = program.New(templateText)

// A source fills the template of a reduction. The program lists a few of the case's operands
// for each rank, with those of the wrong element among them. It works out the right result itself.
type source struct {
	program.Frame
	program.Element
	params
	layout *layout
	oracle *oracle
	// sizes has the ranks of each communicator, the greatest first.
	sizes []int
	// wrongIndex is that of the element which was wrong, and Period the operands that a rank lists.
	wrongIndex, Period int

	Types        types.TypeSource
	Datatype, Op string
}

func reproduce(f bench.Failure) (bench.Program, error) {
	s := &source{Frame: program.NewFrame(f), params: parse(f.Case)}
	s.layout = newLayout(&s.params)
	s.Element = program.Element{Parts: s.layout.format.parts, Complex: s.typ.group == complexes}
	s.Slots = s.pending
	s.Unit = s.layout.format.alignment()
	s.chooseCommunicator()
	s.chooseOperands()
	s.Op = s.op.predefined.String()
	switch {
	case s.isUserDefined():
		s.Datatype = s.Types.Commit(s.layout.datatype(), "type")
		s.Op = "op"
	case s.op.indexed:
		s.Datatype = s.typ.pair.String()
	default:
		s.Datatype = s.typ.datatype.String()
	}
	return template.Program(s, impl.MPIToolchain(&s.Frame))
}

func (s *source) chooseCommunicator() {
	s.sizes = []int{s.ranks}
	switch s.comm {
	case commReversed:
		s.Split = "0, -rank"
	case commHalves:
		s.Split = "rank % 2, rank"
		s.sizes = []int{(s.ranks + 1) / 2}
		if s.ranks%2 == 1 && s.ranks > 1 {
			s.sizes = append(s.sizes, s.ranks/2)
		}
	case commSelf:
		s.Self = true
		s.sizes = []int{1}
	}
}

func (s *source) chooseOperands() {
	ranks := s.sizes[0]
	if s.call == reduceLocal {
		ranks = 2
	}
	turn := max(s.Number(`^call (\d+) on one`)-1, 0) * s.pending
	s.oracle = newOracle(s.Env(), &s.params, ranks, turn)
	s.wrongIndex = s.Number(`result\[(\d+)\]`)
	// The period is a prime, by which no library shifts a segment.
	s.Period = 3
	if ranks <= bench.FewRanks && len(s.Parts) == 1 {
		s.Period = 5
	}
	if s.Call() == "0" || s.example != nil {
		s.Period = min(s.Period, max(s.n, 1))
	}
}

// Operands spells a row of operands for each rank. Column i stands for the indices that
// leave the remainder i, and has the operands of the first of those from the wrong one on.
func (s *source) Operands() string {
	row := func(rank int) string {
		return program.List(s.Period, func(column int) string {
			index := column
			if s.n > s.Period && s.example == nil {
				index = s.wrongIndex + (column+s.Period-s.wrongIndex%s.Period)%s.Period
			}
			x := s.oracle.operand(rank, index)
			return s.Literal(x[:]...)
		})
	}
	return program.List(s.oracle.ranks, row)
}

// Operand spells the operand of a rank at an index.
func (s *source) Operand(rank, index string) string {
	if sum := program.Plus(index, s.Call()); sum != index || strings.Contains(index, " ") {
		index = "(" + sum + ")"
	}
	if s.Period < s.n || s.Call() != "0" {
		index += " % " + strconv.Itoa(s.Period)
	}
	return fmt.Sprintf("operands[%s][%s]", rank, index)
}

// N returns the elements of an input.
func (s *source) N() int { return s.n }

// Tolerance returns the relative error that a result may have. The program's own sums are
// in long double, so for that type it allows as much for each of the two.
func (s *source) Tolerance() float64 {
	tolerance := s.op.tolerance(s.layout.format, max(s.oracle.ranks, 2))
	if s.Parts[0] == element.LongDouble {
		return 2 * tolerance
	}
	return tolerance
}

// Adds reports whether the error is relative to the sizes of the operands, and not to the result.
func (s *source) Adds() bool { return s.op.family == sums }

// Result spells the type in which the program reduces.
func (s *source) Result() string {
	if s.Tolerance() > 0 {
		return s.Wide()
	}
	return "element"
}

// Combine spells the operator.
func (s *source) Combine() string {
	return program.Function(fmt.Sprintf("static %s combine(%[1]s a, %[1]s b)", s.Result()), s.Combination(s.op.name))
}

// Right spells the condition that got is right.
func (s *source) Right() string {
	switch {
	case s.op.family == truths:
		return "!got == !want"
	case s.Tolerance() == 0:
		return s.Equal()
	case s.Adds():
		return fmt.Sprintf("agree(got, want, %.3g * size)", s.Tolerance()*roundedUp)
	}
	return fmt.Sprintf("agree(got, want, %.3g * %s(want))", s.Tolerance()*roundedUp, s.Abs())
}

// roundedUp keeps a bound of three digits from falling below the suite's.
const roundedUp = 1.01

// Commutes returns the flag of MPI_Op_create.
func (s *source) Commutes() int {
	if s.op.family == maps {
		return 0
	}
	return 1
}

// UserDefined reports whether the program makes the operator.
func (s *source) UserDefined() bool { return s.isUserDefined() }

// Bundle returns the operands in an element of the datatype.
func (s *source) Bundle() int { return s.bundle }

// A part is where one number of element i lies, in a buffer and in the variable x.
type part struct {
	InBuffer, InElement string
	Bytes               int
}

// isArray reports whether a buffer is an array of C whose elements may be assigned whole. A user's
// operator must not touch the padding, which MPI's own buffers may lack.
func (s *source) isArray() bool { return !s.layout.hasGaps() || !s.isUserDefined() }

// Scattered returns the parts of an element, unless a buffer is such an array.
func (s *source) Scattered() (parts []part) {
	if s.isArray() {
		return nil
	}
	for p, number := range s.Parts {
		parts = append(parts, part{
			InBuffer:  program.Plus(program.Times("i", s.layout.extent), strconv.Itoa(s.layout.offsets[p])),
			InElement: program.Plus("(char *)&x", strconv.Itoa(s.layout.format.offsets[p])),
			Bytes:     number.Width(),
		})
	}
	return parts
}

// Load spells element i of a buffer.
func (s *source) Load(buffer string) string {
	if s.isArray() {
		return buffer + "[i]"
	}
	return "load(" + buffer + ", i)"
}

// Store spells the statement that sets it.
func (s *source) Store(buffer, value string) string {
	if s.isArray() {
		return buffer + "[i] = " + value + ";"
	}
	return program.Call("store", buffer, "i", value)
}

// Pointer spells the type that a buffer points to.
func (s *source) Pointer() string {
	if s.isArray() {
		return "element"
	}
	return "char"
}

// A memory is a buffer of the program.
type memory struct {
	// Name points to the origin, and Start to the first of its bytes.
	Name, Start, Bytes, Allocation string
}

// Sendbuf returns that buffer.
func (s *source) Sendbuf() memory { return s.memory("sendbuf", s.n, s.skew == skewSend) }

// Recvbuf returns that buffer. Only reduce-scatter has one that is shorter than the input.
func (s *source) Recvbuf() memory {
	m := s.memory("recvbuf", s.n, s.skew == skewRecv)
	if s.call == reduceScatter && !s.inPlace && s.layout.name == dense {
		m.Bytes = s.Count() + " * sizeof(element)"
		m.Allocation = s.allocation(m.Bytes, 0, s.skew == skewRecv)
	}
	return m
}

func (s *source) memory(name string, n int, skewed bool) memory {
	low, high := s.layout.span(n)
	m := memory{Name: name + s.Slot(), Bytes: strconv.Itoa(high - low)}
	m.Start = program.Plus(m.Name, strconv.Itoa(low))
	m.Allocation = s.allocation(m.Bytes, -low, skewed)
	return m
}

func (s *source) allocation(bytes string, origin int, skewed bool) string {
	if skewed {
		bytes += " + " + strconv.Itoa(s.Unit)
		origin += s.Unit
	}
	if origin == 0 {
		return "allocate(" + bytes + ")"
	}
	return "(void *)(" + program.Plus("(char *)allocate("+bytes+")", strconv.Itoa(origin)) + ")"
}

// Poison returns the byte that recvbuf starts with. It does not make the right value of the wrong element.
func (s *source) Poison() string {
	var poisoned operand
	for p, number := range s.Parts {
		poisoned[p] = number.Load(stdbytes.Repeat([]byte{0xff}, number.Width()))
	}
	if s.n > 0 && s.oracle.agrees(poisoned, s.oracle.fold(s.oracle.ranks, s.wrongIndex).value, [2]float64{}) {
		return "0"
	}
	return "0xff"
}

// Size spells the ranks of the communicator.
func (s *source) Size() string {
	switch {
	case len(s.sizes) > 1:
		return "ranks"
	case s.sizes[0] == s.ranks:
		return "RANKS"
	}
	return strconv.Itoa(s.sizes[0])
}

// Root spells the root.
func (s *source) Root() string {
	if len(s.sizes) > 1 {
		return fmt.Sprintf("%d %% ranks", s.root)
	}
	return strconv.Itoa(s.root % s.sizes[0])
}

// Counts spells the counts of MPI_Reduce_scatter, or returns "" for any other call.
func (s *source) Counts() string {
	if s.call != reduceScatter {
		return ""
	}
	var lists []string
	for _, size := range s.sizes {
		r := &reduction{params: s.params, env: s.Env(), size: size}
		if len(s.sizes) > 1 && r.parts == blockParts {
			r.parts = evenParts // The block form may suit only one of the two communicators.
		}
		r.divide()
		if r.counts == nil {
			return ""
		}
		lists = append(lists, "(int[])"+program.Ints(r.counts))
	}
	if len(lists) > 1 {
		return fmt.Sprintf("ranks == %d ? %s : %s", s.sizes[0], lists[0], lists[1])
	}
	return lists[0]
}

// Count spells how many elements this rank gets.
func (s *source) Count() string {
	switch {
	case s.Counts() != "":
		return program.Times("counts[rank]", s.bundle)
	case s.call == reduceScatter:
		return strconv.Itoa(s.n / s.sizes[0])
	}
	return "N"
}

// Index spells the index in the input of element i of this rank's result.
func (s *source) Index() string {
	switch {
	case s.Counts() != "":
		return "first + i"
	case s.call == reduceScatter:
		return program.Plus(program.Times("rank", s.n/s.sizes[0]), "i")
	}
	return "i"
}

// Reduced spells how many ranks' operands are in this rank's result.
func (s *source) Reduced() string {
	switch s.call {
	case scan:
		return "rank + 1"
	case exscan:
		return "rank"
	case reduceLocal:
		return "2"
	}
	return s.Size()
}

// Gets spells the condition that this rank has a result to check, or returns "" if all do.
func (s *source) Gets() string {
	switch {
	case s.call == reduce:
		return "rank == " + s.Root()
	case s.call == exscan && !strings.HasPrefix(s.Property, "MPI_Exscan in place"):
		return "rank > 0"
	}
	return ""
}

// Rooted reports whether only the root may use recvbuf.
func (s *source) Rooted() bool { return s.call == reduce }

// Local reports whether the two buffers stand for two ranks.
func (s *source) Local() bool { return s.call == reduceLocal }

// InPlace reports whether some rank has its input in recvbuf.
func (s *source) InPlace() bool { return s.inPlace }

// Sends reports whether some rank has a sendbuf.
func (s *source) Sends() bool { return !s.inPlace || s.call == reduce }

// Blocks reports whether the last call is a blocking one.
func (s *source) Blocks() bool { return !s.nonblocking }

// Reduction spells the call, in its blocking form if the request is "".
func (s *source) Reduction(request string) string {
	send := s.Sendbuf().Name
	recv := s.Recvbuf().Name
	switch {
	case s.inPlace && s.call == reduce:
		send = s.Gets() + " ? MPI_IN_PLACE : " + send
	case s.inPlace:
		send = "MPI_IN_PLACE"
	}
	switch {
	case s.nullRecv && s.call == reduce && (s.n > 0 || s.inPlace):
		recv = s.Gets() + " ? " + recv + " : NULL"
	case s.nullRecv && !s.inPlace:
		recv = s.Count() + " > 0 ? " + recv + " : NULL"
	}
	function := map[call]string{
		allreduce: "MPI_Allreduce", reduce: "MPI_Reduce", scan: "MPI_Scan", exscan: "MPI_Exscan",
		reduceLocal: "MPI_Reduce_local", reduceScatter: "MPI_Reduce_scatter_block",
	}[s.call]
	count := "N"
	switch {
	case s.Counts() != "":
		function = "MPI_Reduce_scatter"
		count = "counts"
	case s.call == reduceScatter:
		count = strconv.Itoa(s.n / s.sizes[0] / s.bundle)
	case s.bundle > 1:
		count = fmt.Sprintf("N / %d", s.bundle)
	}
	arguments := []string{send, recv, count, s.Datatype, s.Op}
	if s.call == reduce {
		arguments = append(arguments, s.Root())
	}
	if s.call != reduceLocal {
		arguments = append(arguments, s.Comm())
	}
	if request == "" {
		return program.Call(function, arguments...)
	}
	return program.Call(program.Nonblocking(function), append(arguments, request)...)
}

// Decoys returns how many other operators and datatypes are made before the case's own, and after.
func (s *source) Decoys() [2]int { return [2]int{s.alive * 2 / 3, s.alive - 1 - s.alive*2/3} }

// HasDecoys reports whether the program makes any.
func (s *source) HasDecoys() bool { return s.alive > 1 || s.freeHandles }

// FreesHandles reports whether the handles are freed before the wait.
func (s *source) FreesHandles() bool { return s.freeHandles }

// Requests returns how many calls are nonblocking.
func (s *source) Requests() int {
	if s.nonblocking {
		return s.pending
	}
	return s.pending - 1
}

// DataBytes returns the size of the datatype of an operand.
func (s *source) DataBytes() int { return s.layout.format.size() }
