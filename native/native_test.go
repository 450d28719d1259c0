package native_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
)

func calls(t *testing.T) *native.Library {
	t.Helper()
	library, err := native.Open(benchtest.SharedLibrary(t, "libcalls.so", "testdata/calls.c"), native.Local)
	if err != nil {
		t.Fatal(err)
	}
	return library
}

func TestArgumentsArrive(t *testing.T) {
	var out int64
	n := native.Int[int]
	got := calls(t).Symbol("mixed").Call(n(1), native.Float32(0.5), n(2), n(3), n(4), native.Float64(-7), n(5), n(6), n(7), native.Ptr(&out), n(-8))
	if got != 12345662 || out != 493 {
		t.Errorf("got %d and %d", got, out)
	}
}

func TestALoopCyclesAndStopsAtAFailure(t *testing.T) {
	var number int64
	f := calls(t).Symbol("append")
	digit := func(d int) native.Call {
		return f.Record(native.Ptr(&number), native.Int(d), native.Int(1_000_000)).Checked(func(code int32) error { return fmt.Errorf("code %d", code) })
	}
	loop := native.NewLoop([]native.Call{digit(1), digit(2)}, []native.Call{digit(3), digit(4)})
	if _, err := loop.Run(3); err != nil || number != 123412 {
		t.Errorf("got %d, %v", number, err)
	}
	number = 0
	if _, err := loop.Run(100); err == nil || err.Error() != "code -3" || number != 1234123 {
		t.Errorf("got %d, %v", number, err)
	}
}

func TestALoopOfTwoCallsAlternatesAndStopsAtAFailure(t *testing.T) {
	f := calls(t).Symbol("append")
	for limit, want := range map[int]string{100: "121 call 1", 1000: "1212 call 2", 1 << 30: "12121212 <nil>"} {
		var number int64
		digit := func(d int) native.Call {
			return f.Record(native.Ptr(&number), native.Int(d), native.Int(limit)).Checked(func(int32) error { return fmt.Errorf("call %d", d) })
		}
		_, err := native.Repeat(digit(1), digit(2)).Run(4)
		if got := fmt.Sprint(number, " ", err); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestALoopOfOneCallRepeatsAndStopsAtAFailure(t *testing.T) {
	f := calls(t).Symbol("append")
	// The function ignores the arguments that give the call a longer prototype.
	for _, extra := range []int{0, 6, 12} {
		var number int64
		args := append([]native.Arg{native.Ptr(&number), native.Int(7), native.Int(1000)}, make([]native.Arg, extra)...)
		if _, err := native.Repeat(f.Record(args...)).Run(5); err != nil || number != 77777 {
			t.Errorf("unchecked, with %d more arguments: got %d, %v", extra, number, err)
		}
		number = 0
		checked := f.Record(args...).Checked(func(code int32) error { return fmt.Errorf("code %d", code) })
		if _, err := native.Repeat(checked).Run(9); err == nil || err.Error() != "code -7" || number != 7777 {
			t.Errorf("checked, with %d more arguments: got %d, %v", extra, number, err)
		}
	}
}

func TestAbsentIsToldFromBroken(t *testing.T) {
	var s native.Symbol
	if err := calls(t).Bind(map[string]*native.Symbol{"append": &s, "b": &s, "a": &s}); err == nil || !strings.HasSuffix(err.Error(), "does not define a, b") {
		t.Errorf("got %v", err)
	}
	if _, err := native.Open("", native.Local, "libnowhere.so.1"); !errors.Is(err, native.ErrNotFound) {
		t.Errorf("an absent library gives %v", err)
	}
	needed := benchtest.SharedLibrary(t, "libneeded.so", "testdata/calls.c")
	needy := benchtest.SharedLibrary(t, "libneedy.so", "testdata/calls.c", "-L"+filepath.Dir(needed), "-lneeded")
	if err := os.WriteFile(needed, []byte("no library"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{needed, needy} {
		if _, err := native.Open(path, native.Local); err == nil || errors.Is(err, native.ErrNotFound) {
			t.Errorf("%s is there and does not load, and gives %v", path, err)
		}
	}
}

func TestTooManyArgumentsPanic(t *testing.T) {
	f := calls(t).Symbol("append")
	for want, args := range map[string][]native.Arg{
		"native: a call takes at most 24 integers and pointers":   make([]native.Arg, 25),
		"native: a call takes at most 4 floating-point arguments": slices.Repeat([]native.Arg{native.Float64(1)}, 5),
	} {
		func() {
			defer func() {
				if got := recover(); got != want {
					t.Errorf("got %v, want %q", got, want)
				}
			}()
			native.Repeat(f.Record(args...))
		}()
	}
}
