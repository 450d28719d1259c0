package results

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const ncclProgram = "nccl-tests"

var (
	// ncclTest finds the program's name: in its own first lines, or in the command that a job's script echoes.
	ncclTest = regexp.MustCompile(`\b(all_reduce|reduce_scatter|reduce|broadcast|all_gather|alltoallv?|gather|scatter|sendrecv|hypercube)_perf`)
	ncclRank = regexp.MustCompile(`^# ?Rank \d+ (?:Group (\d+) )?Pid \d+ on (\S+) device \d+ \[[^]]*\] (.+)$`)
	// ncclVersion is what the library prints of itself. AMD's RCCL comes with the same tests.
	ncclVersion = regexp.MustCompile(`^([NR]CCL) version (?:: )?(\S+)`)
	ncclFailure = regexp.MustCompile(`^# ?Out of bounds values : \d+ FAILED`)
)

var ncclTypes = map[string]elementType{
	"int8": {"i8", 1}, "uint8": {"u8", 1}, "int32": {"i32", 4}, "uint32": {"u32", 4}, "int64": {"i64", 8}, "uint64": {"u64", 8},
	"half": {"f16", 2}, "bfloat16": {"bf16", 2}, "float": {"f32", 4}, "double": {"f64", 8}, "f8e4m3": {"f8e4m3", 1}, "f8e5m2": {"f8e5m2", 1},
}

// ncclCalls gives the call of the case that matches a test.
var ncclCalls = map[string]string{
	"all_reduce": "allreduce", "reduce": "reduce", "reduce_scatter": "reducescatter", "broadcast": "bcast",
	"all_gather": "allgather", "alltoall": "alltoall", "gather": "gather", "scatter": "scatter",
}

// An ncclLog is the output of one program of nccl-tests, so far.
type ncclLog struct {
	// test is the program's name without _perf, or empty if the log has not given it.
	test string
	// library is the line in which the library has given its version.
	library string
	// ranks and hosts are those of the first group, and gpus are their devices.
	ranks       int
	hosts, gpus map[string]bool
	// headings are those of the table, once it has begun.
	headings []string
	rows     []ncclRow
}

// An ncclRow is one size, measured out of place and then in place.
type ncclRow struct {
	// bytes is the larger buffer of a rank, and count the elements that the call is given.
	bytes, count int
	element      elementType
	// op is "none" and root is -1 for a call without them.
	op     string
	root   int
	places []ncclMeasurement
}

type ncclMeasurement struct {
	microseconds float64
	// busOverAlgorithm is the ratio of the two bandwidths.
	busOverAlgorithm float64
	checked, failed  bool
}

func (r *logReader) ncclLine(line string) (bool, error) {
	log := &r.nccl
	words := strings.Fields(strings.TrimPrefix(line, "#"))
	comment := strings.HasPrefix(line, "#")
	switch {
	case len(words) == 0:
		return false, nil
	case comment && isNCCLHeadings(words):
		r.osu = nil
		err := r.endNCCLTable()
		log.headings = words
		return true, err
	case !comment && log.headings != nil && startsWithDigit(words[0]) && (len(words) == 1 || startsWithDigit(words[1])):
		return true, log.readRow(words)
	case ncclFailure.MatchString(line):
		log.failUnlessCounted()
		return true, r.endNCCLTable()
	case strings.Contains(line, "Avg bus bandwidth") || strings.Contains(line, "Out of bounds values"):
		return true, r.endNCCLTable()
	case comment && ncclRank.MatchString(line):
		err := r.endNCCLTable()
		log.readRank(line)
		return false, err
	case ncclVersion.MatchString(line):
		log.library = line
	case strings.Contains(line, "_perf") && !strings.Contains(line, "concluded") && log.headings == nil:
		if m := ncclTest.FindStringSubmatch(line); m != nil {
			log.test = m[1]
		}
	}
	return false, nil
}

func isNCCLHeadings(words []string) bool {
	return slices.Contains(words, "busbw") && strings.HasPrefix(strings.Join(words, " "), "size count type ")
}

func (l *ncclLog) readRank(line string) {
	m := ncclRank.FindStringSubmatch(line)
	if m[1] != "" && m[1] != "0" {
		return
	}
	if l.ranks == 0 {
		l.hosts = map[string]bool{}
		l.gpus = map[string]bool{}
	}
	l.ranks++
	l.hosts[m[2]] = true
	l.gpus[m[3]] = true
}

func (l *ncclLog) readRow(words []string) error {
	damaged := fmt.Errorf("%w; NCCL_DEBUG_FILE keeps the library's messages out of the table", damagedRow(ncclProgram))
	if len(words) < 4 {
		return damaged
	}
	bytes, hasBytes := wholeNumber(words[0])
	count, hasCount := wholeNumber(words[1])
	element, hasElement := ncclTypes[words[2]]
	if !hasBytes || !hasCount || !hasElement {
		return damaged
	}
	row := ncclRow{bytes: bytes, count: count, element: element, op: "none", root: -1}
	rest := words[3:]
	// Older releases leave out what a call lacks, even under a heading for it.
	if !isNumber(rest[0]) {
		row.op = rest[0]
		rest = rest[1:]
	}
	if slices.Contains(l.headings, "root") && len(rest) > 0 {
		var err error
		row.root, err = strconv.Atoi(rest[0])
		if err != nil {
			return damaged
		}
		rest = rest[1:]
	}
	var ok bool
	row.places, ok = l.readMeasurements(rest)
	if !ok {
		return damaged
	}
	l.rows = append(l.rows, row)
	return nil
}

// readMeasurements reads the words from the first time on. Each time is followed by
// the two bandwidths, and the count of wrong elements or the largest error.
func (l *ncclLog) readMeasurements(words []string) ([]ncclMeasurement, bool) {
	const wordsEach = 4
	var measurements []ncclMeasurement
	first := slices.Index(l.headings, "busbw") - 2
	for i, heading := range l.headings[first:] {
		if heading != "time" && heading != "cputime" {
			continue
		}
		if len(words) < i+wordsEach {
			return nil, false
		}
		time, hasTime := logFigure(words[i])
		algorithm, hasAlgorithm := logFigure(words[i+1])
		bus, hasBus := logFigure(words[i+2])
		wrong, checked := logFigure(words[i+3])
		if !hasTime || !hasAlgorithm || !hasBus {
			return nil, false
		}
		measurements = append(measurements, ncclMeasurement{
			microseconds:     time,
			busOverAlgorithm: bus / algorithm,
			checked:          checked,
			failed:           wrong > 0 && slices.Contains(l.headings, "#wrong"),
		})
	}
	return measurements, len(measurements) > 0
}

// failUnlessCounted fails the whole table of a release that does not say which rows were wrong.
func (l *ncclLog) failUnlessCounted() {
	if slices.Contains(l.headings, "#wrong") {
		return
	}
	for _, row := range l.rows {
		for i := range row.places {
			row.places[i].failed = true
		}
	}
}

// endNCCLTable gives the rows to the parser. They wait for the end of their table,
// since that may be needed to tell the test, and may say that it failed.
func (r *logReader) endNCCLTable() error {
	log := r.nccl
	if log.headings == nil {
		return nil
	}
	r.nccl = ncclLog{}
	if len(log.rows) == 0 {
		return nil
	}
	j := r.stated
	if log.ranks > 0 {
		j = job{ranks: log.ranks, nodes: len(log.hosts)}
	}
	if log.test == "" {
		log.test = log.rows[len(log.rows)-1].onlyPossibleTest()
	}
	if log.test == "" {
		return errors.New(`the table of nccl-tests that ends here does not show its test; put a line such as "# all_gather_perf" above it`)
	}
	call := ncclCalls[log.test]
	if call == "" {
		return r.parser.fact(UnmatchedKey, log.test+"_perf")
	}
	impl, err := r.describeNCCL(log)
	if err != nil {
		return err
	}
	for _, row := range log.rows {
		for _, result := range row.results(impl, call, j) {
			if err := r.emit(result); err != nil {
				return err
			}
		}
	}
	return nil
}

// describeNCCL records the GPUs and the library, and returns the implementation.
func (r *logReader) describeNCCL(log ncclLog) (string, error) {
	gpuErr := r.parser.fact("gpu", strings.Join(slices.Sorted(maps.Keys(log.gpus)), ", "))
	m := ncclVersion.FindStringSubmatch(log.library)
	if m == nil {
		return "nccl", gpuErr
	}
	impl := strings.ToLower(m[1])
	return impl, errors.Join(gpuErr, r.parser.fact(impl, m[1]+" "+m[2]))
}

// onlyPossibleTest returns the test that alone can have printed a row, or "". Releases
// that do not name their test need it.
func (row ncclRow) onlyPossibleTest() string {
	forEachPeer := row.bytes > row.count*row.element.size
	reduces := row.op != "none"
	// sendrecv and alltoall do not check their results in place.
	checkedOutOfPlace := row.places[0].checked
	checkedInPlace := row.places[len(row.places)-1].checked
	switch {
	case row.root >= 0 && reduces:
		return "reduce"
	case row.root >= 0 && !forEachPeer:
		return "broadcast"
	case row.root >= 0:
		// This is gather or scatter.
		return ""
	case reduces && forEachPeer:
		return "reduce_scatter"
	case reduces && (checkedInPlace || row.places[0].busOverAlgorithm > 1.1):
		return "all_reduce"
	case reduces && checkedOutOfPlace:
		return "sendrecv"
	case forEachPeer && checkedInPlace && row.places[0].busOverAlgorithm < 1:
		return "all_gather"
	case forEachPeer && checkedOutOfPlace && !checkedInPlace:
		return "alltoall"
	}
	return ""
}

func (row ncclRow) results(impl, call string, j job) []logResult {
	if row.count == 0 {
		// The size was too small to give each rank an element.
		return nil
	}
	eachPeer := row.count * row.element.size
	name := fmt.Sprintf("Transfer/impl=%s/call=%s/n=%d", impl, call, eachPeer)
	work := collectiveWork(call, eachPeer, j)
	if isReduction(call) {
		name = fmt.Sprintf("Reduce/impl=%s/call=%s/op=%s/type=%s/n=%d", impl, call, row.op, row.element.name, row.bytes/row.element.size)
		work = float64(row.bytes)
	}
	var results []logResult
	for i, m := range row.places {
		result := logResult{program: ncclProgram, name: name, job: j, nanoseconds: 1e3 * m.microseconds, work: work, failed: m.failed}
		if i > 0 {
			result.name += "/place=in"
		}
		if row.root > 0 {
			result.name += "/root=" + strconv.Itoa(row.root)
		}
		results = append(results, result)
	}
	return results
}
