package vector

import (
	_ "embed"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
	"github.com/hpcbench/hpcbench/suites/internal/program"
	"github.com/hpcbench/hpcbench/suites/internal/shim"
)

var (
	//go:embed reproduce.tmpl
	templateText string
	//go:embed reproduce_transfer.tmpl
	transferText string

	template         = shim.NewTemplate(templateText)
	transferTemplate = program.New(transferText)
)

// A source fills the template of an operation on Thrust.
type source struct {
	shim.Source
	spelling
	Op operation
	// In and Factor fill those arrays, if the operation has them. Indexed is set if it has indices.
	In, Factor  string
	Indexed     bool
	Value, Step string
	// Out, Position and Total say which results it has, and InPlace that out starts as a copy of in.
	Out, Position, Total, InPlace bool
	// Wrapping is the type in which arithmetic on elements is defined.
	Wrapping string
}

// A spelling is an operation in C++.
type spelling struct {
	Header string
	// Thrust and OnCUB are the calls. They write out, and give the variable result.
	Thrust, OnCUB string
	// Right is the statement for each i that works out the array right, or the variable answer.
	Right string
}

var spellings = map[operation]spelling{
	opCopy: {
		"copy", "thrust::copy(thrust::device, x, x + N, out)",
		"check(cudaMemcpyAsync(out, x, N * sizeof(element), cudaMemcpyDeviceToDevice))", "right[i] = x[i]",
	},
	opReverse: {
		"copy", "thrust::copy(thrust::device, thrust::make_reverse_iterator(x + N), thrust::make_reverse_iterator(x), out)", "",
		"right[i] = x[N - 1 - i]",
	},
	opFill:      {"fill", "thrust::fill(thrust::device, out, out + N, value)", "", "right[i] = value"},
	opGenerate:  {"generate", "thrust::generate(thrust::device, out, out + N, constant{value})", "", "right[i] = value"},
	opSequence:  {"sequence", "thrust::sequence(thrust::device, out, out + N, value, step)", "", "right[i] = value + (element)i * step"},
	opCounting:  {"reduce", "thrust::reduce(thrust::device, first, first + N, element(0), plus())", "", "answer = plus()(answer, value + i)"},
	opForEach:   {"for_each", "thrust::for_each(thrust::device, out, out + N, increase{value})", "", "right[i] = plus()(x[i], value)"},
	opTransform: {"transform", "thrust::transform(thrust::device, x, x + N, out, twice_plus{value})", "", "right[i] = twice_plus{value}(x[i])"},
	opAdjacentDifference: {
		"adjacent_difference", "thrust::adjacent_difference(thrust::device, x, x + N, out, minus())",
		"CUB(DeviceAdjacentDifference::SubtractLeftCopy, x, out, N, minus())", "right[i] = i > 0 ? minus()(x[i], x[i - 1]) : x[0]",
	},
	opGather:  {"gather", "thrust::gather(thrust::device, indices, indices + N, x, out)", "", "right[i] = x[indices[i]]"},
	opScatter: {"scatter", "thrust::scatter(thrust::device, x, x + N, indices, out)", "", "right[indices[i]] = x[i]"},
	opUnique: {
		"unique", "thrust::unique_copy(thrust::device, x, x + N, out) - out", "CUB(DeviceSelect::Unique, x, out, returned, N)",
		"if (i == 0 || x[i] != x[i - 1])\nright[answer++] = x[i]",
	},
	opFind:       {"find", "thrust::find(thrust::device, x, x + N, value) - x", "", "answer += answer == i && x[i] != value"},
	opMinElement: {"extrema", "thrust::min_element(thrust::device, x, x + N) - x", "", "answer = x[i] < x[answer] ? i : answer"},
	opMaxElement: {"extrema", "thrust::max_element(thrust::device, x, x + N) - x", "", "answer = x[i] > x[answer] ? i : answer"},
	opInnerProduct: {
		"inner_product", "thrust::inner_product(thrust::device, x, x + N, factor, element(0), plus(), times())",
		"CUB(DeviceReduce::Reduce, products, returned, N, plus(), element(0))", "answer = plus()(answer, times()(x[i], factor[i]))",
	},
}

func reproduceOnThrust(shared shim.Source) (bench.Program, error) {
	p := parse(shared.Case)
	if p.rounds() {
		p.dist = exact // The program then needs no tolerance.
	}
	s := &source{
		Source: shared, spelling: spellings[p.op], Op: p.op, Wrapping: "uint64_t",
		Out: p.has.out, Position: p.has.position, Total: p.has.total, InPlace: p.has.inPlace, Indexed: p.has.index,
	}
	if p.typ.IsFloating() {
		s.Wrapping = "element"
	}
	map[element.Type]func(*source, params){
		element.I32: spellInputs[int32], element.U32: spellInputs[uint32], element.I64: spellInputs[int64],
		element.U64: spellInputs[uint64], element.F32: spellInputs[float32], element.F64: spellInputs[float64],
	}[p.typ](s, p)
	return template.Program(s, s.Toolchain())
}

func spellInputs[T array.Key](s *source, p params) {
	stream := func(name string) bench.Stream { return streamOfSlot(s.Env(), name, 0) }
	value, step := scalars[T](p, stream("value"))
	s.Value = shim.SpellKey(&s.Source, value)
	s.Step = shim.SpellKey(&s.Source, step)
	n := min(p.n, shim.MostListed)
	sampleOf := func(at func(i int) T) []T {
		sample := make([]T, n)
		for i := range sample {
			sample[i] = at(i)
			if p.n > n && p.dist == exact && i%2 == 1 {
				sample[i] = -sample[i-1] // Sums stay exact only if the mean is 0.
			}
		}
		return sample
	}
	input := func(name string, sample []T) string {
		return s.Input(name, len(sample), func(i int) string { return shim.SpellKey(&s.Source, sample[i]) }, false)
	}
	if p.has.in {
		sample := sampleOf(inputElements[T](p, stream("in")))
		planting := ""
		if p.has.search && p.n > n && p.at != nowhere {
			// The answer is kept out of the sample, and planted at its place and at the end.
			last := p
			last.at = atLast
			plantAnswer(last, stream("place"), sample, value)
			planting = fmt.Sprintf("\nin[%d] = in[N - 1] = %s;", p.at.index(stream("place"), p.n), shim.SpellKey(&s.Source, sample[n-1]))
			sample = sample[:n-1]
		} else if p.has.search {
			plantAnswer(p, stream("place"), sample, value)
		}
		s.In = input("in", sample) + planting + "\n"
	}
	if p.has.factor {
		s.Factor = input("factor", sampleOf(factorElements[T](p, stream("factor")))) + "\n"
	}
}

// A transferSource fills the template of a copy between the host and a GPU.
type transferSource struct {
	program.Frame
	Bytes          int
	Upload, Pinned bool
}

func reproduceTransfer(f bench.Failure) (bench.Program, error) {
	p := parse(f.Case)
	if p.op != opUpload && p.op != opDownload {
		return bench.Program{}, fmt.Errorf("hpcbench writes no program for op=%s", p.op)
	}
	s := &transferSource{Frame: program.NewFrame(f), Bytes: p.n * p.typ.Size(), Upload: p.op == opUpload, Pinned: p.hostMemory == pinned}
	s.GPU = true
	return transferTemplate.Program(s, s.CUDA())
}
