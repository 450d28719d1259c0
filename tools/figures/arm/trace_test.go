package figures

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A block is instructions that run one after the other, as words.
type block struct{ words []uint32 }

// A trace is the blocks that one call ran, in order.
type trace []*block

// readTraces returns what the thread of main.begin ran up to each main.end. The log is that
// of qemu -d in_asm,exec,nochain, which lists a block once, and then names it each time it runs.
func readTraces(log io.Reader) ([]trace, error) {
	var traces []trace
	var listed *block
	var thread string // empty between calls
	blocks := map[uint64]*block{}
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		switch {
		case len(fields) > 0 && fields[0] == "IN:":
			listed = &block{}
		case len(fields) > 2 && listed != nil && strings.HasPrefix(fields[0], "0x"): // ADDRESS: WORD TEXT
			address, addressErr := strconv.ParseUint(strings.TrimSuffix(fields[0], ":"), 0, 64)
			word, wordErr := strconv.ParseUint(fields[1], 16, 32)
			if err := errors.Join(addressErr, wordErr); err != nil {
				return nil, err
			}
			if len(listed.words) == 0 {
				blocks[address] = listed
			}
			listed.words = append(listed.words, uint32(word))
		case len(fields) < 4 || fields[0] != "Trace": // Trace THREAD: HOST [BASE/ADDRESS/…] FUNCTION
		case fields[len(fields)-1] == "main.begin":
			thread = fields[1]
			traces = append(traces, nil)
		case fields[1] != thread:
		case fields[len(fields)-1] == "main.end":
			thread = ""
		default:
			_, rest, _ := strings.Cut(fields[3], "/")
			digits, _, _ := strings.Cut(rest, "/")
			address, err := strconv.ParseUint(digits, 16, 64)
			if err != nil || blocks[address] == nil {
				return nil, errors.New("qemu has not listed the instructions of: " + lines.Text())
			}
			last := &traces[len(traces)-1]
			*last = append(*last, blocks[address])
		}
	}
	return traces, lines.Err()
}

// innerLoop returns the first turn of the loop whose block ran the most instructions.
func (t trace) innerLoop() trace {
	instructions := map[*block]int{}
	for _, b := range t {
		instructions[b] += len(b.words)
	}
	busiest := slices.MaxFunc(t, func(a, b *block) int { return instructions[a] - instructions[b] })
	from := t[slices.Index(t, busiest):]
	return from[:1+slices.Index(from[1:], busiest)]
}

func TestATraceHoldsWhatOneThreadRanBetweenTheMarks(t *testing.T) {
	const listing = `IN: main.work
0x00001000:  d1000400  sub      x0, x0, #1
0x00001004:  b5ffffe0  cbnz     x0, #0x1000

IN: main.work
0x00001008:  d65f03c0  ret
`
	const runs = `Trace 0: 0x7f00 [0000000000000000/0000000000001008/00000001/00000200] main.work
Trace 0: 0x7f00 [0000000000000000/0000000000002000/00000001/00000200] main.begin
Trace 0: 0x7f00 [0000000000000000/0000000000001000/00000001/00000200] main.work
Trace 1: 0x7f00 [0000000000000000/0000000000001008/00000001/00000200] main.work
Trace 0: 0x7f00 [0000000000000000/0000000000001000/00000001/00000200] main.work
Trace 0: 0x7f00 [0000000000000000/0000000000001008/00000001/00000200] main.work
Trace 0: 0x7f00 [0000000000000000/0000000000002010/00000001/00000200] main.end
Trace 0: 0x7f00 [0000000000000000/0000000000001008/00000001/00000200] main.work
`
	traces, err := readTraces(strings.NewReader(listing + runs))
	if err != nil || len(traces) != 1 || len(traces[0]) != 3 {
		t.Fatalf("got %v and the error %v, want one trace of three blocks", traces, err)
	}
	if loop := traces[0].innerLoop(); len(loop) != 1 || !slices.Equal(loop[0].words, []uint32{0xd1000400, 0xb5ffffe0}) {
		t.Errorf("the inner loop has %d blocks, want the first alone", len(loop))
	}
	if _, err := readTraces(strings.NewReader(runs)); err == nil {
		t.Error("read a log that lists no instructions")
	}
}
