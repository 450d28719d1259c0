package gemm

import (
	_ "embed"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/blas/cblas"
	"github.com/hpcbench/hpcbench/suites/internal/element"
	"github.com/hpcbench/hpcbench/suites/internal/program"
)

//go:embed reproduce.tmpl
var templateText string

var template = program.New(templateText)

// A programSource fills the template of a product. The program lists the case's own matrices if
// they are small, and otherwise draws numbers of their kind. It works out the right result itself.
type programSource struct {
	program.Frame
	program.Element
	problem *problem
	Spec    blas.Spec
	A, B, C *programMatrix
	// Routine is the function of a BLAS.
	Routine   string
	IsFortran bool
	// ThreadSetter is the function that gives it its threads, or "".
	ThreadSetter string
}

// A programMatrix is an operand, with all of its batch.
type programMatrix struct {
	blas.Layout
	source *programSource
	input  *input
	Name   string
	// most is the greatest size of its numbers, if they are whole.
	most int
}

func reproduceOnBLAS(f bench.Failure) (bench.Program, error) {
	s := newProgramSource(f)
	p := s.problem
	file := cblas.ReadFile(f.Library.Path)
	s.Routine, s.IsFortran = file.Gemm(byType(p.typ, 's', 'd', 'c', 'z'), p.api != autoAPI)
	// The count matters here, and by a variable a library takes no more threads than there are CPUs.
	if f.Case.Threads() > 1 || s.GrantsOne() {
		s.ThreadSetter = file.ThreadSetter()
	}
	return template.Program(s, s.Frame.C(f.Library.Path))
}

func reproduceOnCuBLAS(f bench.Failure) (bench.Program, error) {
	s := newProgramSource(f)
	s.GPU = true
	return template.Program(s, s.CUDA(f.Library.Path))
}

func newProgramSource(f bench.Failure) *programSource {
	c := parse(f.Case)
	p := &problem{params: c, env: f.Env(), share: wholeShare(c.m, c.n, c.k)}
	p.alpha, p.beta = c.scalars()
	s := &programSource{Frame: program.NewFrame(f), Element: program.ElementOf(c.typ), problem: p, Spec: c.wholeSpec()}
	s.SetCallers(c.callers)
	s.Unit = c.typ.Number().Width()
	a, b, initial := p.inputs()
	eachTerm := max(p.sumLimit()/8*7/max(c.k, 1), 1)
	s.A = &programMatrix{s.Spec.A(), s, a, "a", min(eachTerm, 1<<c.typ.Digits())}
	s.B = &programMatrix{s.Spec.B(), s, b, "b", 1}
	s.C = &programMatrix{s.Spec.C(), s, initial, "initial", 1 << resultDigits(c.typ) / 8 / magnitude(p.beta)}
	if s.Aliased() {
		s.A.most = int(math.Sqrt(float64(eachTerm)))
	}
	return s
}

// Aliased reports whether A and B are the same numbers.
func (s *programSource) Aliased() bool { return s.problem.data == aliasedData }

// Locked reports whether the matrices follow a page without access, and A and B are read-only.
// A write past a matrix shows in guard zones instead.
func (s *programSource) Locked() bool { return s.problem.pages == lockedPages && !s.Guards() }

// Scalar spells α or β.
func (s *programSource) Scalar(name string) string {
	z := s.problem.alpha
	if name == "beta" {
		z = s.problem.beta
	}
	if s.Complex && z == 0 {
		return program.Float(s.Parts[0], real(z)) // A sum with a multiple of I would lose the sign of a zero.
	}
	return s.Literal(element.Float(real(z)), element.Float(imag(z)))
}

// ReadsC reports whether β is not 0.
func (s *programSource) ReadsC() bool { return s.problem.beta != 0 }

// HasTerms reports whether A and B count.
func (s *programSource) HasTerms() bool { return s.problem.alpha != 0 && s.problem.k > 0 }

// MayBeNaN reports whether a NaN is right too, as [oracle.sample] explains.
func (s *programSource) MayBeNaN() bool {
	return isTensorType(s.problem.typ) && s.problem.alpha == 0 && s.problem.data == specialData
}

// Length returns the elements of the matrices' memory.
func (m *programMatrix) Length() int {
	s := m.source
	if s.Aliased() && m == s.A {
		return s.Spec.Batch * max(s.A.Stride(), s.B.Stride())
	}
	return m.Len(s.Spec.Batch)
}

// Allocation spells the call that gives that memory.
func (m *programMatrix) Allocation() string {
	if m.source.Locked() {
		return fmt.Sprintf("allocate_pages(%d * sizeof(element))", m.Length())
	}
	return fmt.Sprintf("allocate(%d * sizeof(element))", m.Length())
}

// InLine spells the condition that element e is no padding, or returns "" if there is none.
func (m *programMatrix) InLine() string {
	if m.LD == m.Layout.Length || m.source.Aliased() && m == m.source.A {
		return ""
	}
	return fmt.Sprintf("e %% %d < %d", m.LD, m.Layout.Length)
}

// Fill spells the statements that set the matrices. Their padding stays as it is.
func (m *programMatrix) Fill() string {
	s := m.source
	if m.Length() == 0 {
		return ""
	}
	value, table := m.drawn(), ""
	if m.isListed() {
		table = fmt.Sprintf("const element %s_values[] = %s;\n", m.Name, program.List(m.Length(), m.literal))
		value = m.Name + "_values[e]"
	}
	assignment := fmt.Sprintf("%s[e] = %s;", m.Name, value)
	if condition := m.InLine(); condition != "" {
		assignment = "if (" + condition + ")\n" + assignment
	}
	statements := fmt.Sprintf("%sfor (long e = 0; e < %d; e++)\n%s\n", table, m.Length(), assignment)
	if table == "" && s.problem.data == specialData {
		statements += m.specials()
	}
	return statements
}

// isListed reports whether the program has the case's own numbers. Those of A and B are exact
// only together.
func (m *programMatrix) isListed() bool {
	const mostListed = 32
	s := m.source
	length := m.Length()
	if m != s.C && s.problem.data.isExact() {
		length = max(s.A.Length(), s.B.Length())
	}
	return length*len(s.Parts) <= mostListed && s.Callers == 1 && !s.Aliased()
}

// numbers returns the parts of element e of the memory, as the case has it. Padding is 0.
func (m *programMatrix) numbers(e int) (parts [2]float64) {
	if e%m.LD < m.Layout.Length {
		m.input.generate(parts[:m.input.parts], e/m.Stride(), e%m.Stride()/m.LD, e%m.LD)
	}
	return parts
}

func (m *programMatrix) literal(e int) string {
	parts := m.numbers(e)
	return m.source.Literal(element.Float(parts[0]), element.Float(parts[1]))
}

// specials spells the statements that plant the case's own NaNs and infinities.
func (m *programMatrix) specials() string {
	var statements []string
	for e := range m.Length() {
		if parts := m.numbers(e); !isFinite(complex(parts[0], parts[1])) {
			statements = append(statements, fmt.Sprintf("%s[%d] = %s;", m.Name, e, m.literal(e)))
		}
	}
	return strings.Join(statements, "\n")
}

// drawn spells a random element of the kind of the case's data.
func (m *programMatrix) drawn() string {
	p := m.source.problem
	number := "(2 * drand48() - 1)"
	switch {
	case p.data.isExact() && m.most == 1:
		number = "(lrand48() % 2 * 2 - 1.0)"
	case p.data.isExact():
		number = fmt.Sprintf("rint(%s * %d)", number, m.most)
	case isTensorType(p.typ):
		number = fmt.Sprintf("(2 * (lrand48() %% %d) + 1 - %[1]d) / %[1]d.0", 1<<m.input.digits)
	case p.data == sparseData:
		number = "lrand48() % 2 * " + number
	}
	if m.input.unit != 1 {
		number += fmt.Sprintf(" * 0x1p%d", math.Ilogb(m.input.unit))
	}
	if m.source.Complex {
		return number + " + " + number + " * I"
	}
	return number
}

// Index spells the place of the element in a row and a column of matrix t.
func (m *programMatrix) Index(row, column string) string {
	if m.ByRows {
		row, column = column, row
	}
	index := program.Plus(row, program.Times(column, m.LD))
	if m.source.Spec.Batch > 1 {
		return program.Plus(program.Times("t", m.Stride()), index)
	}
	return index
}

// Term spells term l of the element in row i and column j.
func (s *programSource) Term() string {
	factor := func(m *programMatrix, op blas.Transpose, row, column string) string {
		value := m.Name + "[" + m.Index(row, column) + "]"
		if op == blas.ConjTrans && s.Complex {
			return "conj(" + value + ")"
		}
		return value
	}
	return fmt.Sprintf("(%s)alpha * %s * %s", s.Wide(), factor(s.A, s.Spec.TransA, "i", "l"), factor(s.B, s.Spec.TransB, "l", "j"))
}

// Bound spells the error that an element may have, as [oracle.tolerance] has it, or returns ""
// if the result is exact.
func (s *programSource) Bound() string {
	const roundedUp = 1.01 // so that no bound of three digits is below the suite's
	p := s.problem
	if p.data.isExact() && !isTensorType(p.typ) {
		return ""
	}
	return fmt.Sprintf("fminl(%.3g * size, %.3g * sqrtl(squares)) + %.3g",
		roundedUp*worstError(p.typ, p.k+1), roundedUp*likelyError(p.typ, p.k), roundedUp*underflowError(p.typ, p.k))
}

// Lines spells the heads of the loops over the elements to check. Those of a large product are
// evenly spaced rows or columns, and the wrong element is among them.
func (s *programSource) Lines() string {
	const mostTerms = 1 << 25
	p := s.problem
	step := int(p.terms()*float64(s.Rounds)/mostTerms) + 1
	rows, columns := "i = 0; i < M; i++", "j = 0; j < N; j++"
	switch {
	case step > 1 && p.m >= p.n:
		rows = fmt.Sprintf("i = %d; i < M; i += %d", s.Number(`C\[(\d+),`)%step, step)
	case step > 1:
		columns = fmt.Sprintf("j = %d; j < N; j += %d", s.Number(`C\[\d+,(\d+)\]`)%step, step)
	}
	return "for (long " + columns + ")\nfor (long " + rows + ") {"
}

// Poison returns the byte that C starts with where the call must not read it, or "" for
// those of a NaN. A NaN would hide that the call has left out a result that is one.
func (s *programSource) Poison() string {
	if s.Property == "padding untouched" || s.Property == "NaN and infinity propagate" {
		return fmt.Sprintf("%#x", paddingByte)
	}
	return ""
}

// Gemm spells the call of the BLAS on matrix t of the batch.
func (s *programSource) Gemm() string {
	at := func(name string, m *programMatrix) string {
		if s.Spec.Batch == 1 {
			return name
		}
		return program.Plus(name, program.Times("t", m.Stride()))
	}
	a, b, c := at("a", s.A), at("b", s.B), at("c", s.C)
	if !s.IsFortran {
		alpha, beta := "alpha", "beta"
		if s.Complex {
			alpha, beta = "&alpha", "&beta"
		}
		order := [...]string{blas.ColMajor: "CblasColMajor", blas.RowMajor: "CblasRowMajor"}[s.Spec.Order]
		ops := [...]string{blas.NoTrans: "CblasNoTrans", blas.Trans: "CblasTrans", blas.ConjTrans: "CblasConjTrans"}
		return program.Call(s.Routine, order, ops[s.Spec.TransA], ops[s.Spec.TransB], "M, N, K", alpha, a, "LDA", b, "LDB", beta, c, "LDC")
	}
	letters := "NTC"
	if s.problem.api == lowercaseAPI {
		letters = "ntc"
	}
	spec, swapped := s.Spec.In(blas.ColMajor)
	sizes, first, second := "&M, &N, &K", a+", &LDA", b+", &LDB"
	if swapped {
		sizes, first, second = "&N, &M, &K", second, first
	}
	return program.Call(s.Routine, strconv.Quote(letters[spec.TransA:][:1]), strconv.Quote(letters[spec.TransB:][:1]),
		sizes, "&alpha", first, second, "&beta", c, "&LDC, 1, 1")
}

// Narrow names a type of 16 bits, or returns "". The program holds its numbers as floats,
// and gives cuBLAS copies.
func (s *programSource) Narrow() string {
	if s.problem.typ.Size() == 2 {
		return s.problem.typ.String()
	}
	return ""
}

// GemmEx spells the call of cuBLAS on the whole batch.
func (s *programSource) GemmEx() string {
	typ := s.problem.typ
	data := map[element.Type]string{
		element.F32: "CUDA_R_32F", element.TF32: "CUDA_R_32F", element.F64: "CUDA_R_64F", element.C64: "CUDA_C_32F",
		element.C128: "CUDA_C_64F", element.F16: "CUDA_R_16F", element.BF16: "CUDA_R_16BF",
	}[typ]
	compute := "CUBLAS_COMPUTE_32F"
	switch {
	case typ == element.TF32:
		compute += "_FAST_TF32"
	case typ.Number() == element.Float64:
		compute = "CUBLAS_COMPUTE_64F"
	}
	function := "cublasGemmEx"
	if s.Spec.Batch > 1 {
		function = "cublasGemmStridedBatchedEx"
		compute = fmt.Sprintf("%d, %s", s.Spec.Batch, compute)
	}
	matrix := func(name string, m *programMatrix) string {
		arguments := fmt.Sprintf("%s, %s, LD%s", name, data, strings.ToUpper(name))
		if s.Narrow() != "" {
			arguments = "narrow_" + arguments
		}
		if s.Spec.Batch > 1 {
			arguments += fmt.Sprintf(", %d", m.Stride())
		}
		return arguments
	}
	spec, swapped := s.Spec.In(blas.ColMajor)
	sizes, first, second := "M, N, K", matrix("a", s.A), matrix("b", s.B)
	if swapped {
		sizes, first, second = "N, M, K", second, first
	}
	return fmt.Sprintf("check(%s(handle, CUBLAS_OP_%c, CUBLAS_OP_%c, %s, &alpha, %s, %s, &beta, %s, %s, CUBLAS_GEMM_DEFAULT));",
		function, "NTC"[spec.TransA], "NTC"[spec.TransB], sizes, first, second, matrix("c", s.C), compute)
}
