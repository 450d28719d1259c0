package native

import "testing"

func TestCallbacks(t *testing.T) {
	if !Supported {
		t.Skip("this build loads no libraries")
	}
	var got [5]uintptr
	all := make([]*Callback, MaxCallbacks)
	for i := range all {
		var err error
		if all[i], err = NewCallback(func(a, b, c, d uintptr) { got = [...]uintptr{a, b, c, d, uintptr(i)} }); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := NewCallback(nil); err == nil {
		t.Error("there is no limit")
	}
	for i, c := range all {
		if c.Symbol().Call(Int(1), Int(2), Int(3), Int(4)); got != [...]uintptr{1, 2, 3, 4, uintptr(i)} {
			t.Fatalf("callback %d got %v", i, got)
		}
		c.Free()
	}
	reused, err := NewCallback(nil)
	if err != nil {
		t.Fatal(err)
	}
	reused.Free()
}
