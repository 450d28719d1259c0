package document

import "testing"

func TestQuantitiesHaveAFittingUnit(t *testing.T) {
	for _, c := range []struct {
		value      float64
		unit, want string
	}{
		{808065, "GFLOP/s", "808.1 TFLOP/s"},
		{0.155, "GFLOP/s", "155.0 MFLOP/s"},
		{999.97, "", "1.000 µs"},
		{9.9997e9, "B/s", "10.00 GB/s"},
		{1500, "Mpixel/s", "1500 Mpixel/s"},
	} {
		if got := Quantity(c.value, c.unit); got != c.want {
			t.Errorf("%v %s is spelled %s, want %s", c.value, c.unit, got, c.want)
		}
	}
}
