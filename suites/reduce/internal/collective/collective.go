// Package collective is the part of the suite Reduce that runs MPI's calls,
// which combine the ranks' arrays element by element.
//
// An operand is a function of the seed, the rank and the index. So each rank
// works out its own result alone, and trusts no message for it.
package collective

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// Calls names MPI's reductions. The last, MPI_Reduce_local, sends no message.
var Calls = []string{"allreduce", "reduce", "reducescatter", "scan", "exscan", "local"}

// Adapter runs the calls on an MPI.
var Adapter = bench.Adapter{
	Impl: impl.MPI,
	Axes: []bench.Axis{
		bench.Option("callback", "the language of the operator; in C, one that MPI predefines is MPI's own", "c", "go").AsNeutral(),
		bench.Option("place", "whether the input is in the result's buffer: MPI_IN_PLACE", "out", "in").AsNeutral(),
		bench.Option("mode", "nonblocking starts the call, then waits for it", "blocking", "nonblocking").AsNeutral(),
		bench.Count("root", "the rank that gets the result of call=reduce", 0).Or("0").AsNeutral(),
		bench.Option("parts", "how reducescatter divides the result: evenly, by MPI_Reduce_scatter_block where n allows; "+
			"evenly, by a list of counts; or at random", "block", "even", "ragged").AsNeutral(),
		bench.Option("comm", "the communicator: all ranks, all in reverse order, the even and the odd ones apart, or each alone",
			"world", "reversed", "halves", "self").AsNeutral(),
		bench.Option("layout", "the derived datatype on which an operator in Go works", layoutNames...).AsNeutral(),
		bench.Count("alive", "user operators and datatypes that exist during the call", 1).Or("1").AsNeutral(),
		bench.Count("bundle", "how many of the n operands make one element of that datatype", 1).Or("1").AsNeutral(),
		bench.Option("skew", "the buffer that starts one number later than align says", "none", "sendbuf", "recvbuf").AsNeutral(),
		bench.Option("unused", "what a rank that gets no result passes for recvbuf", "buffer", "null").AsNeutral(),
		bench.Count("pending", "calls in progress at once, in a check; mode is that of the last", 1).Or("1").AsNeutral(),
		bench.Option("handles", "whether a check frees the communicator, the datatype and the operator before it waits", "kept", "freed").AsNeutral(),
	},
	Cases:    bench.Cases{Timed: timed, Checked: checked},
	Supports: supports,
	Prepare:  prepare,
}

const (
	mostAlive   = 10000 // below the limit on callbacks into Go
	mostPending = 1000  // a library may limit its requests
)

// Validate refuses a call whose operator, type and inputs do not go together.
func Validate(c bench.Case) error {
	if e, ok := examples[c.Get("example")]; ok {
		return array.Pinned(c, e.values+"/dist=uniform")
	}
	if op := operatorOf(c); !op.takes(typeOf(c)) {
		return fmt.Errorf("op=%s takes the types %s", op.name, strings.Join(op.typeNames(), ", "))
	}
	if c.Int("n") > math.MaxInt32 {
		return errors.New("MPI counts elements in an int, so n must be below 2^31")
	}
	if family := operatorOf(c).family; c.Get("dist") == "positive" && (typeOf(c).kind == floating || family != sums && family != selections) {
		return errors.New("dist=positive is for sums, minima and maxima of integers")
	}
	return cmp.Or(array.Only(c, "example", "none"), array.Only(c, "dist", "uniform", "extremes", "positive"))
}

func supports(c bench.Case) error {
	if err := array.Only(c, "call", Calls...); err != nil {
		return err
	}
	call, inGo := c.Get("call"), c.Get("callback") == "go"
	for _, rule := range []struct {
		broken bool
		reason string
	}{
		{inGo && array.OperatorOf(c) == nil, "callback=go is for the operators and types of call=fold"},
		{!inGo && c.Get("layout") != "dense", "a layout needs callback=go"},
		{c.Int("alive") > 1 && !isUserDefined(c), "alive is for user operators"},
		{c.Int("alive") > mostAlive, fmt.Sprint("the limit for alive is ", mostAlive)},
		{c.Int("root") > 0 && call != "reduce", "only call=reduce has a root"},
		{c.Int("root") >= c.Ranks(), "the root must be below ranks"},
		{c.Get("parts") != "block" && call != "reducescatter", "only call=reducescatter has parts"},
		{call == "local" && (c.Get("place") != "out" || c.Get("mode") != "blocking" || c.Get("comm") != "world"), "call=local has no place, mode or comm"},
		{c.Get("example") != "none" && !hasAllRanks(c), "an example needs all its ranks"},
		{c.Int("bundle") > 1 && (!inGo || c.Get("layout") != "dense" && c.Get("layout") != "padded"), "a bundle needs callback=go, and layout=dense or padded"},
		{c.Int("n")%c.Int("bundle") != 0, "bundle must divide n"},
		{c.Get("unused") == "null" && call != "reduce" && call != "reducescatter" && c.Int("n") > 0, "unused is for reduce, reducescatter and n=0"},
		{c.Int("pending") > 1 && call == "local", "call=local is never pending"},
		{c.Int("pending") > mostPending, fmt.Sprint("the limit for pending is ", mostPending)},
		{c.Get("handles") == "freed" && (inGo || c.Get("mode") != "nonblocking" || c.Repeat() > 1), "handles=freed needs mode=nonblocking, callback=c and repeat=1"},
	} {
		if rule.broken {
			return errors.New(rule.reason)
		}
	}
	return nil
}

// hasAllRanks reports whether the job's ranks are in one communicator.
func hasAllRanks(c bench.Case) bool { return c.Get("comm") == "world" || c.Get("comm") == "reversed" }

func isUserDefined(c bench.Case) bool {
	return operatorOf(c).predefined == nil || c.Get("callback") == "go"
}

// Bytes returns the size of a rank's input.
func Bytes(c bench.Case) float64 { return float64(elementOf(c).extent) * float64(c.Int("n")) }

// Memory returns what a rank needs: for each call its two buffers, and two for the library.
func Memory(c bench.Case) float64 {
	return 4 * float64(max(c.Int("pending"), 1)) * float64(layoutOf(c).bytes(c.Int("n")))
}

// Companions returns the case on operands that show what uniform ones hide.
func Companions(c bench.Case) []bench.Case {
	if c.Get("dist") == "uniform" {
		return []bench.Case{c.With("dist", "extremes")}
	}
	return nil
}

// examples are the worked examples, with the literal values of their results.
var examples = map[string]struct {
	values  string
	operand func(rank, i int) operand
	result  func(i int) operand
}{
	"minpositive": {
		"call=allreduce/op=minpositive/type=f64/n=2/ranks=5",
		func(rank, i int) operand {
			return operand{float([]float64{float64(rank - 2), float64(2 * (rank - 1))}[i])}
		},
		func(i int) operand { return operand{float([]float64{1, 2}[i])} },
	},
	"complexproduct": {
		"call=reduce/op=complexproduct/type=c128/n=100/ranks=4",
		func(int, int) operand { return operand{float(1), float(1)} },
		func(int) operand { return operand{float(-4), float(0)} },
	},
}
