package array

import "github.com/hpcbench/hpcbench/bench"

// A MovingWinner is the element of an array that a search or a selecting fold must find.
//
// Such an operation shows only the element that wins. Moving the winner between the
// calls of one case tries every lane of a vector, and every vector of an unrolled loop.
type MovingWinner struct {
	memory   []byte
	size     int // of an element, in bytes
	at, next int
}

// NewMovingWinner returns the winner at an index of an array whose elements have size bytes.
func NewMovingWinner(s bench.Stream, memory []byte, size, at int) *MovingWinner {
	n := max(len(memory)/size, 1)
	return &MovingWinner{memory: memory, size: size, at: at, next: int(s.At(0) % uint64(n))}
}

// Move swaps the winner with another element, and returns the winner's new index.
// The first move is to a random place, and each later move is to the next element.
func (w *MovingWinner) Move() int {
	if len(w.memory) == 0 {
		return 0
	}
	from := w.memory[w.at*w.size:]
	to := w.memory[w.next*w.size:]
	for i := range w.size {
		from[i], to[i] = to[i], from[i]
	}
	w.at = w.next
	w.next = (w.next + 1) % (len(w.memory) / w.size)
	return w.at
}

// MovingWinnerSizes returns the sizes and the counts of calls at which a preset moves a
// winner: to every place in a short array, and over 256 bytes or more of longer ones.
func MovingWinnerSizes(p bench.Preset) []string {
	return bench.Pick(p,
		[]string{"n=33/repeat=33"},
		[]string{"n=140/repeat=140", "n=9001/repeat=256"},
		[]string{"n=1100/repeat=1100", "n=9001/repeat=9001", "n=1100000/repeat=512"})
}
