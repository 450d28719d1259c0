package results

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// OSUProgram is how [UnverifiedKey] names OSU's benchmarks, before their version.
const OSUProgram = "OSU Micro-Benchmarks"

var (
	osuTitle    = regexp.MustCompile(`^# ?OSU (.+ Test)(?: v(\S+))?$`)
	osuHeadings = regexp.MustCompile(`^# ?Size (?:(?:Avg )?Latency ?\(us\)|Bandwidth \(MB/s\))`)
	// osuTest splits a title into the library, the accelerator and the test.
	osuTest  = regexp.MustCompile(`^(mpi|nccl|rccl)(?:_(\w+))?(-[a-z]+)? (.*?) ?test$`)
	osuPairs = regexp.MustCompile(`\[ pairs: (\d{1,8}) \] \[ window size: (\w+) \]`)
	// osuCollective is the name of a collective test, in lower case and without its mode.
	osuCollective = regexp.MustCompile(`^(barrier|broadcast|(?:all)?gatherv?|scatterv?|all-to-all[vw]?|(?:all)?reduce|reduce_scatter(?:_block)?)(?: personalized exchange)? latency$`)
	osuCallNames  = strings.NewReplacer("broadcast", "bcast", "-", "", "_block", "", "_", "")
)

// An osuPairTest is a test between two ranks, or between several pairs.
type osuPairTest struct {
	call string
	// manyPairs is set if the job may have any even number of ranks.
	manyPairs bool
	// axes is what the case's name needs to mean the same as the test.
	axes string
}

var osuPairTests = map[string]osuPairTest{
	"latency":                           {call: "pingpong"},
	"multi latency":                     {call: "pingpong", manyPairs: true},
	"bandwidth":                         {call: "stream"},
	"bi-directional bandwidth":          {call: "bistream"},
	"multiple bandwidth / message rate": {call: "stream", manyPairs: true},
	"put latency":                       {call: "put"},
	"get latency":                       {call: "get"},
	"accumulate latency":                {call: "accumulate"},
	"put bandwidth":                     {call: "put", axes: "/pending=64"},
	"get bandwidth":                     {call: "get", axes: "/pending=64"},
}

// These give what a case's name spells for a line of a table's head.
var (
	osuWindows = map[string]string{"MPI_Win_allocate": "", "MPI_Win_create": "/flavor=create"}
	osuSyncs   = map[string]string{"MPI_Win_flush": "", "MPI_Win_lock/unlock": "/sync=shared", "MPI_Win_fence": "/sync=fence"}
	osuTypes   = map[string]elementType{"MPI_CHAR": {"i8", 1}, "MPI_INT": {"i32", 4}, "MPI_FLOAT": {"f32", 4}}
)

// An osuTable is the output of one of OSU's programs.
type osuTable struct {
	title, program string
	// call is that of the matching case. It is empty if no case matches.
	call       string
	impl       string
	collective bool
	job        job
	// These spell axes of the case's name, or are empty for their defaults.
	mode, pairAxes, sync, flavor, memory string
	element                              elementType

	// columns is nil until the line of headings.
	columns *osuColumns
	// lastSize is that of the last row, or -1.
	lastSize int
}

// osuColumns says where a row has its figures.
type osuColumns struct {
	sized bool
	// figure is the index of the time in µs, or with isRate that of the MB/s.
	figure int
	isRate bool
	// hasMessages reports whether messages a second follow the MB/s.
	hasMessages bool
}

func newOSUTable(title, version string, stated job) *osuTable {
	// Releases that do not name the datatype reduce floats.
	t := &osuTable{title: "OSU " + title, program: strings.TrimSpace(OSUProgram + " " + version), job: stated, element: osuTypes["MPI_FLOAT"]}
	m := osuTest.FindStringSubmatch(strings.ToLower(title))
	if m == nil {
		return t
	}
	t.impl = m[1]
	if m[3] == "-managed" {
		return t
	}
	if m[3] != "" && t.impl == "mpi" {
		t.memory = "/memory=device"
	}
	words := strings.Fields(m[2] + " " + m[4])
	for word, mode := range map[string]string{"non-blocking": "nonblocking", "persistent": "persistent"} {
		if i := slices.Index(words, word); i >= 0 {
			t.mode = "/mode=" + mode
			words = slices.Delete(words, i, i+1)
		}
	}
	t.matchTest(strings.Join(words, " "))
	return t
}

// lacksTitleFor reports whether a line of headings cannot be this test's, since the
// test has had other ones. A test repeats its own for each datatype.
func (t *osuTable) lacksTitleFor(headings string) bool {
	return t.columns != nil && *t.columns != *readOSUHeadings(headings)
}

func (t *osuTable) matchTest(test string) {
	if m := osuCollective.FindStringSubmatch(test); m != nil {
		t.call = osuCallNames.Replace(m[1])
		t.collective = true
		return
	}
	pairTest := osuPairTests[test]
	t.call = pairTest.call
	t.pairAxes = pairTest.axes
	if !pairTest.manyPairs {
		t.job = job{ranks: 2, nodes: min(t.job.nodes, 2)}
	}
}

func (r *logReader) osuLine(line string) (bool, error) {
	t := r.osu
	if strings.HasPrefix(line, "#") {
		if !t.readHead(line) && t.columns != nil && t.lastSize >= 0 {
			// The comment is another program's, so any numbers that follow are too.
			r.osu = nil
		}
		return false, nil
	}
	words := strings.Fields(line)
	if len(words) == 0 || !startsWithDigit(words[0]) || len(words) > 1 && !startsWithDigit(words[1]) && !isOSUWord(words[1]) {
		return false, nil
	}
	if t.call == "" {
		r.osu = nil
		return true, r.parser.fact(UnmatchedKey, t.title)
	}
	results, err := t.readRow(words)
	if err != nil {
		return true, err
	}
	for _, result := range results {
		if err := r.emit(result); err != nil {
			return true, err
		}
	}
	if !t.columns.sized {
		r.osu = nil
	}
	return true, nil
}

func startsWithDigit(word string) bool { return word[0] >= '0' && word[0] <= '9' }

// isOSUWord reports whether a word that starts with no digit may yet stand in a row.
func isOSUWord(word string) bool {
	_, err := strconv.ParseFloat(strings.TrimPrefix(word, "-"), 64)
	return err == nil || word == "Pass" || word == "Fail"
}

// readHead reads a comment, and reports whether it is one of the table's own.
func (t *osuTable) readHead(line string) bool {
	key, value, _ := strings.Cut(strings.TrimLeft(line, "# "), ": ")
	known := true
	switch {
	case key == "Datatype":
		t.element, known = osuTypes[strings.TrimSuffix(value, ".")]
	case key == "Window creation":
		t.flavor, known = osuWindows[value]
	case key == "Synchronization":
		t.sync, known = osuSyncs[value]
	case strings.Contains(line, " Buffer on ") || strings.Contains(line, " Memory on "):
		onHost := strings.Count(line, "HOST (H)")
		known = onHost == 2 || strings.Count(line, "DEVICE (D)") == 2
		if onHost == 2 {
			t.memory = ""
		}
	case osuPairs.MatchString(line):
		m := osuPairs.FindStringSubmatch(line)
		pairs, _ := strconv.Atoi(m[1])
		t.job.ranks = 2 * pairs
		known = m[2] == "64"
	case strings.Contains(line, "(us)") || strings.Contains(line, "MB/s"):
		t.columns = readOSUHeadings(line)
		t.lastSize = -1
	default:
		return false
	}
	if !known {
		// The test ran in a way that no case does.
		t.call = ""
		t.title += " with " + strings.TrimLeft(line, "# ")
	}
	return true
}

func readOSUHeadings(line string) *osuColumns {
	c := &osuColumns{
		sized:       strings.HasPrefix(strings.TrimLeft(line, "# "), "Size"),
		isRate:      strings.Contains(line, "MB/s"),
		hasMessages: strings.Contains(line, "Messages/s"),
	}
	// A nonblocking test's other times hold computing too.
	if before, _, found := strings.Cut(line, "Pure Comm."); found {
		c.figure = strings.Count(before, "(us)")
	}
	if c.sized {
		c.figure++
	}
	return c
}

func (t *osuTable) readRow(words []string) ([]logResult, error) {
	if t.columns == nil {
		return nil, fmt.Errorf("this row of %s has no headings above it; put back the line that starts with # Size", t.title)
	}
	size, figure, ok := t.columns.read(words)
	if !ok {
		return nil, damagedRow(OSUProgram)
	}
	if size <= t.lastSize {
		return nil, fmt.Errorf("the sizes of %s start again without a new heading; keep one copy of each row", t.title)
	}
	t.lastSize = size
	result := logResult{program: t.program, job: t.job, failed: slices.Contains(words, "Fail")}
	result.name = t.name(t.call, size)
	result.work = t.work(size)
	result.nanoseconds = 1e3 * figure
	if t.columns.isRate {
		result.nanoseconds = 1e3 * result.work / figure
	}
	if !t.columns.hasMessages {
		return []logResult{result}, nil
	}
	messages, ok := logFigure(words[t.columns.figure+1])
	if !ok {
		return nil, damagedRow(OSUProgram)
	}
	// For small sizes the count of messages has more digits than the MB/s.
	result.nanoseconds = 1e9 * t.pairs() / messages
	rate := result
	rate.name = t.name("messagerate", size)
	rate.work = t.pairs()
	rate.unit = "msg/s"
	return []logResult{result, rate}, nil
}

func (c *osuColumns) read(words []string) (size int, figure float64, ok bool) {
	if len(words) <= c.figure || c.hasMessages && len(words) <= c.figure+1 {
		return 0, 0, false
	}
	figure, ok = logFigure(words[c.figure])
	if !ok || !c.sized {
		return 0, figure, ok
	}
	size, ok = wholeNumber(words[0])
	return size, figure, ok
}

func (t *osuTable) pairs() float64 { return float64(cmp.Or(t.job.ranks/2, 1)) }

func (t *osuTable) name(call string, size int) string {
	if isReduction(call) {
		return fmt.Sprintf("Reduce/impl=%s/call=%s/op=sum/type=%s/n=%d%s%s", t.impl, call, t.element.name, size/t.element.size, t.mode, t.memory)
	}
	return fmt.Sprintf("Transfer/impl=%s/call=%s/n=%d%s", t.impl, call, size, t.mode+t.pairAxes+t.sync+t.flavor+t.memory)
}

// work returns the bytes that the matching case's rate counts.
func (t *osuTable) work(size int) float64 {
	switch {
	case t.call == "pingpong" || isReduction(t.call):
		return float64(size)
	case t.collective:
		return collectiveWork(t.call, size, t.job)
	}
	return float64(size) * t.pairs()
}
