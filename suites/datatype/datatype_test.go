package datatype

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
)

func TestRef(t *testing.T) {
	s := benchtest.Of(Suite, "ref")
	s.Passes(t, s.Checked(bench.Standard)...)
	s.Passes(t, s.Timed(bench.Standard)...)
}

func TestGoQuick(t *testing.T) {
	s := benchtest.Of(Suite, "go")
	s.Passes(t, s.Checked(bench.Quick)...)
}

func TestGo(t *testing.T) {
	benchtest.Slow(t)
	s := benchtest.Of(Suite, "go")
	isatest.Each(t, func(t *testing.T) { s.Passes(t, s.Checked(bench.Standard)...) })
	s.Passes(t, s.Timed(bench.Standard)...)
}

func TestRefusals(t *testing.T) {
	for values, reason := range map[string]string{
		"layout=stridde":                                           "no constructor or basic type; choose from",
		"layout=vector_1_1:char":                                   "takes 3 arguments",
		"layout=vector_1_1_1":                                      "lacks its old type",
		"layout=char:char":                                         "follows the end",
		"layout=contiguous_1+1:char":                               "bad argument",
		"layout=contiguous_-1:char":                                "negative",
		"layout=subarray_2_1_0_256:char":                           "unknown order",
		"layout=contiguous_2000000:contiguous_0:char":              "the limit",
		"layout=triangle n=1G":                                     "the limit",
		"layout=contiguous_1000:contiguous_1000:c128 n=2^50":       "overflows",
		"layout=vector_2_2_1:char method=unpack":                   "overlap",
		"layout=resized_0_1:i32 n=2 method=unpack":                 "overlap",
		"layout=hvector_2_1_9:f64 n=2":                             "leaves open",
		"layout=contiguous_2:struct_1+1_0+9:i32:contiguous_0:char": "leaves open",
		"layout=particle example=particles":                        "n=25",
		"layout=record method=send":                                "needs impl=mpi",
	} {
		given := map[string]string{"n": "1", "method": "pack"}
		for pair := range strings.FieldsSeq(values) {
			axis, value, _ := strings.Cut(pair, "=")
			given[axis] = value
		}
		c, err := bench.NewCase(Suite.Name, "go", Suite.AxesOf(&goAdapter), given)
		if err == nil {
			err = Suite.Accepts(&goAdapter, c)
		}
		if err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got the error %v, want one that says %q", values, err, reason)
		}
	}
}
