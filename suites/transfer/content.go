package transfer

import (
	"math"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// poison is the byte that [bench.Poison] writes. Gaps hold it, and so does a block
// before its data arrives.
const poison = 0xff

// A content is the data of a block, in the order of its type map. It can be read from any word.
type content interface {
	// read fills words with those from index first.
	read(words []uint64, first int)
}

// noise is random bytes, none of which is the poison, so that each lost byte shows.
type noise bench.Stream

func (n noise) read(words []uint64, first int) {
	const lowBits, highBits = 0x0101010101010101, 0x8080808080808080
	for i := range words {
		word := bench.Stream(n).At(first + i)
		// Only in a byte of all ones does the sum carry into a high bit that is set.
		allOnes := (word&^highBits + lowBits) & word & highBits
		words[i] = word ^ allOnes>>7
	}
}

// fractions is random float64 of 16 bits, whose sums are exact in any order.
type fractions bench.Stream

func (f fractions) read(words []uint64, first int) {
	for i := range words {
		words[i] = math.Float64bits(float64(bench.Stream(f).At(first+i)>>48) / 256)
	}
}

// A total is what a window holds after each addend has been accumulated some times.
type total struct {
	initial content
	addends []content
	times   int
	add     adder
}

func (t total) read(words []uint64, first int) {
	t.initial.read(words, first)
	addend := make([]uint64, len(words))
	for _, c := range t.addends {
		c.read(addend, first)
		t.add(words, addend, t.times)
	}
}

// An adder adds a multiple of each number of addend to that of sum.
type adder func(sum, addend []uint64, times int)

// adders has the types that a sum can have. Signed integers are absent, since C leaves their overflow undefined.
var adders = map[datatype.Type]adder{
	datatype.Uint32:  addMultiple[uint32],
	datatype.Uint64:  addMultiple[uint64],
	datatype.Float64: addMultiple[float64],
}

func addMultiple[T uint32 | uint64 | float64](sum, addend []uint64, times int) {
	sums := cast.Slice[T](sum)
	for i, number := range cast.Slice[T](addend) {
		sums[i] += T(times) * number
	}
}

// A reader gives the bytes of a content in order, a piece at a time.
type reader struct {
	content  content
	words    []uint64
	nextWord int
	unread   []byte // the rest of words
}

// newReader returns a reader of some bytes of a content, from a position.
func newReader(c content, position, length int) *reader {
	const mostWords = 1024 // which stay in the first cache
	r := &reader{content: c, words: make([]uint64, min(length/8+2, mostWords)), nextWord: position / 8}
	r.refill()
	r.unread = r.unread[position%8:]
	return r
}

func (r *reader) refill() {
	r.content.read(r.words, r.nextWord)
	r.nextWord += len(r.words)
	r.unread = cast.Bytes(r.words)
}

// next returns at least one byte and at most the given number. They are valid until the next call.
func (r *reader) next(most int) []byte {
	if len(r.unread) == 0 {
		r.refill()
	}
	piece := r.unread[:min(most, len(r.unread))]
	r.unread = r.unread[len(piece):]
	return piece
}
