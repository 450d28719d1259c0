package slabfft

// matrices describes complex matrices of one size, whose rows are spread over the ranks
// of a communicator as slabs. A rank holds its rows of one matrix after another.
type matrices struct {
	count, height, width int
	size                 int // the bytes of an element
}

// bytesOfRank returns the size of the largest part that one of the ranks holds.
func (m matrices) bytesOfRank(ranks int) int {
	return m.count * ceilDiv(m.height, ranks) * m.width * m.size
}

// A schedule cuts the columns of some matrices into rounds. In a round each rank gets a
// band: the same few adjacent columns of every matrix, from top to bottom. A row of the
// band holds those columns for one matrix after another.
//
// Rounds keep a band in the cache, the memory of a plan small, and the counts that MPI
// sees within a C int, however large the matrices are.
type schedule struct {
	matrices
	ranks   int
	rounds  int
	columns int // of each matrix in a band
	pitch   int // the elements from one row of a band to the next
}

// A tuning has the sizes that a schedule aims at, in bytes.
type tuning struct {
	// band is a band's size for each thread.
	band int
	// run is the least adjacent bytes to copy, and message the least to send. Each can
	// make a band larger.
	run, message int
	// Below shared bytes on a rank, shared memory is not worth the time of setting it up.
	shared int
}

// tuned is a variable so that tests can have many rounds on small arrays.
var tuned = tuning{band: 2 << 20, run: 2 << 10, message: 256 << 10, shared: 64 << 10}

const (
	cacheLine = 64
	// mostBandBytes overrules a tuning, unless a single column is larger.
	mostBandBytes = 256 << 20
)

// newSchedule returns the same schedule on every rank.
func newSchedule(m matrices, ranks, threads int, byMessages bool) schedule {
	columnBytes := m.count * m.height * m.size
	most := max(tuned.band*threads/columnBytes, tuned.run/m.size)
	if byMessages {
		most = max(most, tuned.message*ranks/columnBytes)
	}
	most = max(1, min(most, mostBandBytes/columnBytes))

	s := schedule{matrices: m, ranks: ranks}
	s.columns = ceilDiv(m.width, ranks*ceilDiv(m.width, ranks*most))
	line := cacheLine / m.size
	if s.columns >= 16*line {
		s.columns = ceilDiv(s.columns, line) * line
	}
	s.rounds = ceilDiv(m.width, ranks*s.columns)
	s.pitch = m.count * s.columns
	if s.pitch%(16*line) == 0 {
		s.pitch += line // Otherwise the elements of a column would compete for a few cache sets.
	}
	return s
}

// columnsOf returns the columns [lo, hi) that a rank transforms in a round. In the last
// round they may be fewer than a band has room for, or none.
func (s *schedule) columnsOf(round, rank int) (lo, hi int) {
	lo = min((round*s.ranks+rank)*s.columns, s.width)
	return lo, min(lo+s.columns, s.width)
}

func (s *schedule) rowBytes() int { return s.pitch * s.size }

func (s *schedule) bandBytes() int { return s.height * s.rowBytes() }
