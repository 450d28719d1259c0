package shim

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/program"
)

//go:embed reproduce.tmpl
var templateText string

// NewTemplate returns the template of a suite's programs on Thrust, which may use the parts of reproduce.tmpl.
func NewTemplate(text string) program.Template { return program.New(templateText, text) }

// A Source is what the programs of all suites on Thrust have in common. Such a program lists a short
// input whole, and spreads a sample of a long one. It works out the right result in plain loops.
type Source struct {
	program.Frame
	program.Element
	N       int
	backend *bench.Implementation
}

// MostListed is the length of the longest input that a program lists, and of a sample.
const MostListed = 24

func newSource(f bench.Failure, backend *bench.Implementation) Source {
	s := Source{Frame: program.NewFrame(f), N: f.Case.Int("n"), backend: backend}
	typ := element.Parse(f.Case.Get("type"))
	s.Parts = program.ElementOf(typ).Parts // A complex number is a struct.
	switch f.Case.Get("op") {
	case "argmin":
		s.Parts = append(s.Parts, element.Int32)
	case "affine":
		s.Parts = append(s.Parts, typ.Number())
	}
	s.GPU = backend.GPU
	s.Unit = len(s.Parts) * typ.Number().Width()
	return s
}

// CUB reports whether the program calls CUB, and not Thrust.
func (s *Source) CUB() bool { return s.backend == impl.CUB }

// TBB reports whether Thrust runs on TBB.
func (s *Source) TBB() bool { return s.backend == impl.ThrustTBB }

// Anywhere spells the attributes of a function that the library calls.
func (s *Source) Anywhere() string {
	if s.GPU {
		return "__host__ __device__ "
	}
	return ""
}

// Toolchain returns how to build the program, with the options that the shim has.
func (s *Source) Toolchain() bench.Toolchain {
	options := []string{"-std=c++17", "-O3"}
	if s.GPU {
		t := s.CUDA()
		t.Extension = ".cu"
		t.Here.Compiler = append([]string{t.Here.Compiler[0], "-arch=native"}, options...)
		t.Anywhere.Compiler = append([]string{"nvcc", "-arch=native"}, options...)
		return t
	}
	var libraries []string
	if s.TBB() {
		options = append(options, "-march=native", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB")
		libraries = []string{"-ltbb"}
	} else {
		options = append(options, "-march=native", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP", "-fopenmp")
	}
	compiler := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CXX")), "c++"))
	return bench.Toolchain{
		Extension: ".cpp",
		Here:      bench.Build{Compiler: append(compiler, options...), Libraries: libraries},
		Anywhere:  bench.Build{Compiler: append([]string{"c++"}, options...), Libraries: libraries},
	}
}

// Spell returns the literal of an element in memory.
func (s *Source) Spell(memory []byte) string {
	values := make([]element.Value, len(s.Parts))
	for p, number := range s.Parts {
		values[p] = number.Load(memory[p*s.Parts[0].Width():])
	}
	return s.Literal(values...)
}

// SpellKey returns the literal of a number.
func SpellKey[K array.Key](s *Source, key K) string { return s.Spell(cast.Bytes([]K{key})) }

// Sampled returns the index in the input of element i of its sample.
func (s *Source) Sampled(i int) int {
	if s.N <= MostListed {
		return i
	}
	return i * (s.N - 1) / (MostListed - 1)
}

// Input spells the statements that fill an array from n listed values. A long array gets them
// in order, each many times but the last, or else at random.
func (s *Source) Input(name string, n int, value func(i int) string, inOrder bool) string {
	index := "i"
	switch {
	case s.N == 0:
		return ""
	case s.N <= MostListed:
	case inOrder:
		index = fmt.Sprintf("i * %d / (N - 1)", n-1)
	default:
		index = fmt.Sprintf("lrand48() %% %d", n)
	}
	return fmt.Sprintf("const element %s_values[] = %s;\nfor (long i = 0; i < N; i++)\n%[1]s[i] = %[1]s_values[%[3]s];", name, program.List(n, value), index)
}

// An OperatorSource is a [Source] of a scan or a fold.
type OperatorSource struct {
	Source
	params array.Params
	input  array.Input
}

// WithOperator returns the source of a case that has an operator. Where that rounds, the
// program takes the operands of dist=exact, so that it needs no tolerance.
func (s Source) WithOperator() OperatorSource {
	p := array.Parse(s.Case)
	rounds := p.OpName == "complexproduct" || p.OpName == "sum" && s.Parts[0].Kind() == element.Floating
	if rounds && p.Dist == array.DistUniform {
		p.Dist = array.DistExact
	}
	return OperatorSource{s, p, p.Input(s.Env())}
}

// Combine spells the body of the operator.
func (s *OperatorSource) Combine() string {
	return program.Function(s.Anywhere()+"element operator()(element a, element b) const", s.Combination(s.params.OpName))
}

// Passed spells the function object that the library is given. On a GPU that is its own sum,
// minimum or maximum of numbers, for which it has tunings, as in the shim.
func (s *OperatorSource) Passed() string {
	names, isOwn := map[string][3]string{
		"sum": {"thrust::plus<element>", "cub::Sum", "cuda::std::plus<>"},
		"min": {"thrust::minimum<element>", "cub::Min", "cuda::minimum<>"},
		"max": {"thrust::maximum<element>", "cub::Max", "cuda::maximum<>"},
	}[s.params.OpName]
	switch {
	case !s.GPU || !isOwn || s.IsStruct():
		return "combine()"
	case !s.CUB():
		return names[0] + "()"
	case olderCUB.MatchString(s.Library.Version):
		return names[1] + "()"
	}
	return names[2] + "()"
}

// olderCUB matches the releases before 2.8.
var olderCUB = regexp.MustCompile(`^CUB (1|2\.[0-7])\.`)

// Commutes reports whether the operator does.
func (s *OperatorSource) Commutes() bool { return s.params.OpName != "affine" }

// Identity spells that element.
func (s *OperatorSource) Identity() string { return s.Spell(s.params.Op.Ref.Identity()) }

// Operand spells one of the case's operands. That at -1 starts an exclusive scan.
func (s *OperatorSource) Operand(i int) string { return s.Spell(s.operand(i)) }

func (s *OperatorSource) operand(i int) []byte {
	memory := cast.Bytes(make([]uint64, (s.params.Op.Size+7)/8))[:s.params.Op.Size]
	s.params.Op.Fill(memory, s.input, i)
	return memory
}

// Operands spells the statements that fill the array in.
func (s *OperatorSource) Operands() string {
	n := min(s.N, MostListed)
	value := func(i int) string { return s.Operand(s.Sampled(i)) }
	if s.N > MostListed && s.params.OpName == "sum" && s.Parts[0].Kind() == element.Floating {
		// Sums stay exact only if the mean is 0, so each second value is the negative of the one before.
		value = func(i int) string {
			memory := s.operand(i / 2)
			for p, number := range s.Parts {
				memory[(p+1)*number.Width()-1] ^= byte(i%2) << 7
			}
			return s.Spell(memory)
		}
	}
	ordered := s.params.Dist == array.DistImproving || s.params.Dist == array.DistWorsening
	statements := s.Input("in", n, value, ordered)
	if s.N > MostListed && s.params.Dist == array.DistMovingWinner {
		others := s.Input("in", n-1, func(i int) string { return s.Operand(i + 1) }, false)
		statements = others + "\nconst element winner = " + s.Operand(0) + ";\nin[N - 1] = winner;"
	}
	return statements
}
