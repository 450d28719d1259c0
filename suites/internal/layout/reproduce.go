package layout

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/program"
)

// A TypeSource is the statements of C that build some types, as [Children.Commit] does.
type TypeSource struct {
	Children Children

	names      []string
	parts      int // the length of the array that holds the other types
	statements []string
}

// Commit adds a type, and returns its handle: the variable of a name, unless MPI predefines it.
func (s *TypeSource) Commit(t datatype.Type, name string) string {
	for _, pair := range pairs {
		if t == pair.equivalent {
			return pair.predefined.String()
		}
	}
	if predefined := mpi.Predefined(t); predefined != nil {
		return predefined.String()
	}
	s.names = append(s.names, name)
	s.create(t, name, map[datatype.Type]string{})
	s.statements = append(s.statements, program.Call("MPI_Type_commit", "&"+name))
	return name
}

// create adds the constructor of a type, after those of its old types that are not yet made.
func (s *TypeSource) create(t datatype.Type, name string, made map[datatype.Type]string) {
	commits := s.Children == Committed || s.Children == Freed
	if commits {
		made = map[datatype.Type]string{}
	}
	for _, child := range derivedChildren(t) {
		if made[child] != "" {
			continue
		}
		made[child] = s.newPart()
		s.create(child, made[child], made)
		if commits {
			s.statements = append(s.statements, program.Call("MPI_Type_commit", "&"+made[child]))
		}
	}
	var oldTypes []string
	for _, old := range t.Spec().Types {
		if predefined := mpi.Predefined(old); predefined != nil {
			made[old] = predefined.String()
		}
		oldTypes = append(oldTypes, made[old])
	}
	s.statements = append(s.statements, mpi.ConstructorInC(t.Spec(), oldTypes, name))
	for _, child := range derivedChildren(t) {
		if s.Children == Freed {
			s.statements = append(s.statements, program.Call("MPI_Type_free", "&"+made[child]),
				mpi.ConstructorInC(decoy.Spec(), []string{mpi.Uint8.String()}, made[child])+" // It may take the freed type's place.",
				program.Call("MPI_Type_commit", "&"+made[child]))
		}
	}
}

func (s *TypeSource) newPart() string {
	s.parts++
	return fmt.Sprintf("part[%d]", s.parts-1)
}

// String returns the declarations and the statements.
func (s *TypeSource) String() string {
	if len(s.names) == 0 {
		return ""
	}
	variables := strings.Join(s.names, ", ")
	if s.parts > 0 {
		variables += fmt.Sprintf(", part[%d]", s.parts)
	}
	return "MPI_Datatype " + variables + ";\n" + strings.Join(s.statements, "\n")
}

// A Run is adjacent bytes of data, from the origin of an element.
type Run struct{ Offset, Length int }

// Runs returns the data of an element, in the order of its type map.
func Runs(t datatype.Type) (runs []Run) {
	reference.Flatten(t, func(e reference.Entry) {
		last := len(runs) - 1
		if last >= 0 && runs[last].Offset+runs[last].Length == e.Offset {
			runs[last].Length += e.Bytes()
		} else {
			runs = append(runs, Run{e.Offset, e.Bytes()})
		}
	})
	return runs
}

// OffsetSource spells the function of C that gives the offset of byte k of the view's data,
// by the reference type map. It returns "" if that offset is k.
func (v View) OffsetSource(name string) string {
	if v.Size() == 0 {
		return ""
	}
	runs := Runs(v.Element)
	var terms []string
	k := "k"
	// repeat takes off the outermost repetition: that of some bytes of data, a stride apart.
	repeat := func(bytes, stride int) {
		if bytes == 1 {
			terms = append(terms, program.Times(k, stride))
			k = "0"
			return
		}
		terms = append(terms, program.Times(fmt.Sprintf("%s / %d", k, bytes), stride))
		k = fmt.Sprintf("k %% %d", bytes)
	}
	if dense := len(runs) == 1 && runs[0].Length == v.Element.Extent(); v.Count > 1 && !dense {
		repeat(v.Element.Size(), v.Element.Extent())
	}
	for period := periodOf(runs); period < len(runs); period = periodOf(runs) {
		repeat(bytesIn(runs[:period]), runs[period].Offset-runs[0].Offset)
		runs = runs[:period]
	}
	table, last := lookUp(runs, k)
	offset := program.Plus(append(terms, last)...)
	if offset == "k" {
		return ""
	}
	comment := "// The offset that the type map gives to byte k of the data.\n"
	head := "static long " + name + "(long k)"
	if offset == strconv.Itoa(runs[0].Offset) { // It does not depend on k.
		table = "(void)k;"
	}
	if table == "" {
		return comment + program.Function(head, "return "+offset+";")
	}
	return comment + head + " {\n" + table + "\nreturn " + offset + ";\n}"
}

// periodOf returns the fewest runs of which all are equally spaced copies.
func periodOf(runs []Run) int {
	for period := 1; period <= len(runs)/2; period++ {
		repeats := len(runs)%period == 0
		stride := runs[period].Offset - runs[0].Offset
		for i := period; repeats && i < len(runs); i++ {
			repeats = runs[i] == Run{runs[i-period].Offset + stride, runs[i-period].Length}
		}
		if repeats {
			return period
		}
	}
	return len(runs)
}

func bytesIn(runs []Run) (bytes int) {
	for _, r := range runs {
		bytes += r.Length
	}
	return bytes
}

// lookUp spells the offset of byte k of some runs, and the statements that it needs.
func lookUp(runs []Run, k string) (statements, offset string) {
	const mostListedBytes = 48
	if len(runs) == 1 {
		return "", program.Plus(k, strconv.Itoa(runs[0].Offset))
	}
	if bytesIn(runs) <= mostListedBytes {
		var offsets []int
		for _, r := range runs {
			for i := range r.Length {
				offsets = append(offsets, r.Offset+i)
			}
		}
		return "static const long offsets[] = " + program.Ints(offsets) + ";", "offsets[" + k + "]"
	}
	first := 0
	table := program.List(len(runs), func(i int) string {
		first += runs[i].Length
		return program.Ints([]int{first - runs[i].Length, runs[i].Offset})
	})
	return fmt.Sprintf(`static const struct { long first, offset; } runs[] = %s;
		int r = 0;
		for (int step = %d; step > 0; step /= 2)
			if (r + step < %d && runs[r + step].first <= %s)
				r += step;`, table, 1<<(bits.Len(uint(len(runs)-1))-1), len(runs), k), "runs[r].offset + " + k + " - runs[r].first"
}

// HasBools reports whether a type has bytes that must be 0 or 1.
func HasBools(t datatype.Type) bool {
	return anyPart(t, func(part datatype.Type) bool { return part == datatype.Bool })
}

// SpecialsSource spells the initializer of the words that a copy through arithmetic changes.
func SpecialsSource() string {
	return program.List(len(specials), func(i int) string { return fmt.Sprintf("%#x", specials[i]) })
}

// MeasuresSource spells the statements that check the measures of a type, as [VerifyMeasures]
// does. If the property is that of some of them, they check only those. The variables size,
// lb and extent must exist.
func MeasuresSource(t datatype.Type, handle, property string) string {
	want := reference.Measure(t)
	wanted := func(own string) bool { return property == own || !IsMeasure(property) }
	var lines []string
	if wanted(sizeProperty) {
		lines = append(lines, program.Call("MPI_Type_size_x", handle, "&size"),
			fmt.Sprintf(`EXPECT(size == %d, "the size: got %%ld, want %[1]d", (long)size);`, want.Size))
	}
	expectBounds := func(function, what string, low, extent int) {
		lines = append(lines, program.Call(function, handle, "&lb", "&extent"),
			fmt.Sprintf(`EXPECT(lb == %d && extent == %d, "%s: got %%ld and %%ld, want %[1]d and %[2]d", (long)lb, (long)extent);`, low, extent, what))
	}
	if wanted(boundsProperty) && !hasOpenBounds(t) {
		expectBounds("MPI_Type_get_extent", "lower bound and extent", want.LowerBound, want.Extent)
	}
	if wanted(trueBoundsProperty) && want.Size > 0 {
		expectBounds("MPI_Type_get_true_extent", "true lower bound and true extent", want.TrueLowerBound, want.TrueExtent)
	}
	return strings.Join(lines, "\n")
}

// IsMeasure reports whether a property is one that [VerifyMeasures] judges.
func IsMeasure(property string) bool {
	return property == sizeProperty || property == boundsProperty || property == trueBoundsProperty
}
