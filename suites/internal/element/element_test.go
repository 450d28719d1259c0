package element

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/reference"
)

func TestNamesAndSizes(t *testing.T) {
	sizes := map[string]int{
		"i8": 1, "u8": 1, "i16": 2, "u16": 2, "i32": 4, "u32": 4, "i64": 8, "u64": 8,
		"f32": 4, "f64": 8, "c64": 8, "c128": 16, "tf32": 4, "f16": 2, "bf16": 2,
	}
	for name, size := range sizes {
		if typ := Parse(name); typ.String() != name || typ.Size() != size {
			t.Errorf("Parse(%q) is %v of %d bytes, want %d bytes", name, typ, typ.Size(), size)
		}
	}
	if typ, found := Lookup(""); found {
		t.Errorf("the empty name gives type %d", typ)
	}
	got := Names(Of[int8](), Of[uint8](), Of[int16](), Of[uint16](), Of[int32](), Of[uint32](),
		Of[int64](), Of[uint64](), Of[float32](), Of[float64](), Of[complex64](), Of[complex128]())
	want := []string{"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64", "c64", "c128"}
	if !slices.Equal(got, want) {
		t.Errorf("Of gives %v, want %v", got, want)
	}
}

func TestKnownBytes(t *testing.T) {
	for _, test := range []struct {
		number Number
		value  Value
		bytes  []byte
		text   string
	}{
		{Int16, Int16.Wrap(0x1fffe), []byte{0xfe, 0xff}, "-2"},
		{Uint16, Uint16.Wrap(0x1fffe), []byte{0xfe, 0xff}, "65534"},
		{Float16, Float(-65504), []byte{0xff, 0xfb}, "-65504"},
		{Float16, Float(0x1p-24), []byte{1, 0}, "5.9604645e-08"},
		{BFloat16, Float(1.5), []byte{0xc0, 0x3f}, "1.5"},
		{Float32, Float(0x1p-149), []byte{1, 0, 0, 0}, "1e-45"},
		{Float64, Float(-2), []byte{0, 0, 0, 0, 0, 0, 0, 0xc0}, "-2"},
	} {
		stored := make([]byte, test.number.Width())
		test.number.Store(stored, test.value)
		if !bytes.Equal(stored, test.bytes) {
			t.Errorf("%s is stored as % x, want % x", test.text, stored, test.bytes)
		}
		if got := test.number.Format(test.number.Load(test.bytes)); got != test.text {
			t.Errorf("% x is loaded as %s, want %s", test.bytes, got, test.text)
		}
	}
}

func TestEveryFloat16SurvivesARoundTrip(t *testing.T) {
	for bits := range 1 << 16 {
		x := decodeFloat16(uint16(bits))
		again := encodeFloat16(x)
		stillNaN := math.IsNaN(x) && math.IsNaN(decodeFloat16(again))
		if again != uint16(bits) && !stillNaN {
			t.Fatalf("%#04x is read as %g, which is written as %#04x", bits, x, again)
		}
	}
}

func TestRunsReachTheEndsOfTheRange(t *testing.T) {
	for _, n := range []Number{Float16, BFloat16, Float32, Float64} {
		_, greatest := n.Exponents()
		want := []float64{math.Ldexp(1, n.SubnormalExponent()), math.Ldexp(2-2*Roundoff(n.Digits()), greatest)}
		memory := make([]byte, 3*n.Width())
		n.Write(memory, []float64{want[0], 7, want[1]})
		got := make([]float64, 2)
		n.Read(got, memory, 2)
		if !slices.Equal(got, want) {
			t.Errorf("number %d reads %g, want %g", n, got, want)
		}
	}
}

func TestLongDoubles(t *testing.T) {
	x := reference.Extended{Hi: -1, Lo: -0x1p-63}
	for format, want := range map[longFormat][]byte{
		x87:       {0: 1, 7: 0x80, 8: 0xff, 9: 0xbf, 15: 0},
		binary128: {6: 2, 14: 0xff, 15: 0xbf},
	} {
		stored := make([]byte, 16)
		format.store(stored, x)
		if !bytes.Equal(stored, want) || format.load(stored) != x {
			t.Errorf("%v stores % x and loads %v, want % x and %v", format, stored, format.load(stored), want, x)
		}
	}
}
