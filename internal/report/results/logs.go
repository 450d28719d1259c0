package results

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// These keys of provenance tell of the logs of other programs.
const (
	// UnverifiedKey names the program whose figures a file holds. Their results were not verified by hpcbench.
	UnverifiedKey = "unverified"
	// UnmatchedKey names the tests of a log that match no case.
	UnmatchedKey = "unmatched"
)

// Unstated is the value of the axes ranks and nodes where a log does not give them.
const Unstated = "?"

var (
	// taskPrefix is what srun --label and mpirun --tag-output put before each line.
	taskPrefix = regexp.MustCompile(`^\s*(?:\d+: |\[\d+,\d+\]<stdout>:)`)
	// jobLine is a user's statement of what a log leaves out.
	jobLine = regexp.MustCompile(`^#\s*(ranks|nodes)\s*=\s*([1-9]\d{0,8})$`)
)

// A logReader reads the tables of OSU's benchmarks and of nccl-tests, and gives their
// rows to a parser as samples of the matching cases.
type logReader struct {
	parser *parser
	// stated is the job that the last lines "# ranks = N" and "# nodes = N" gave.
	stated job
	osu    *osuTable
	nccl   ncclLog
	// unfinished reports whether the parser has had results since the end of its last run.
	unfinished bool
}

// A job is the size of a test's job. A number that is not known is 0.
type job struct{ ranks, nodes int }

// String spells the job as the end of a case's name.
func (j job) String() string {
	text := "/ranks=" + countOrUnstated(j.ranks)
	if j.nodes != 1 {
		text += "/nodes=" + countOrUnstated(j.nodes)
	}
	return text
}

func countOrUnstated(n int) string {
	if n == 0 {
		return Unstated
	}
	return strconv.Itoa(n)
}

// line reads a line, and reports whether it belongs to a log.
func (r *logReader) line(line string) (bool, error) {
	if strings.HasPrefix(line, namePrefix) {
		return false, r.finish()
	}
	if strings.Contains(line, ":") {
		line = line[len(taskPrefix.FindString(line)):]
	}
	line = strings.Join(strings.Fields(line), " ")
	if m := jobLine.FindStringSubmatch(line); m != nil {
		err := r.endTables()
		r.setStated(m[1], m[2])
		return false, err
	}
	if m := osuTitle.FindStringSubmatch(line); m != nil {
		err := r.endTables()
		r.osu = newOSUTable(m[1], m[2], r.stated)
		return true, err
	}
	if osuHeadings.MatchString(line) && (r.osu == nil || r.osu.lacksTitleFor(line)) {
		r.osu = &osuTable{title: "a table of OSU's that lacks its title"}
	}
	taken, err := r.ncclLine(line)
	if taken || err != nil || r.osu == nil {
		return taken, err
	}
	return r.osuLine(line)
}

func (r *logReader) setStated(key, value string) {
	n, _ := strconv.Atoi(value)
	if key == "ranks" {
		r.stated.ranks = n
	} else {
		r.stated.nodes = n
	}
}

func (r *logReader) endTables() error {
	r.osu = nil
	return r.endNCCLTable()
}

// finish ends the run, since a log has no line for that.
func (r *logReader) finish() error {
	if err := r.endTables(); err != nil || !r.unfinished {
		return err
	}
	r.unfinished = false
	if len(r.parser.failedNames) > 0 {
		return r.parser.line("FAIL")
	}
	return r.parser.line("PASS")
}

// A logResult is one figure of a log, in the terms of a case.
type logResult struct {
	program string
	// name is that of the case, without ranks and nodes.
	name        string
	job         job
	nanoseconds float64
	// work is what the case's rate counts in that time, or 0 for no rate.
	work float64
	// unit is that of the rate. It is B/s if empty.
	unit   string
	failed bool
}

func (r *logReader) emit(result logResult) error {
	p := r.parser
	if !r.unfinished || !strings.Contains(p.file.Fact(UnverifiedKey), result.program) {
		if err := p.fact(UnverifiedKey, result.program); err != nil {
			return err
		}
	}
	r.unfinished = true
	name := result.name + result.job.String()
	if result.failed || !positive(result.nanoseconds) {
		reason := "the log has rounded its figure to zero"
		if result.failed {
			reason = "the program's own check failed"
		}
		p.mark(name, result.failed)
		if p.marked != nil {
			p.explain(p.marked, reason)
		}
		return nil
	}
	values := []value{newValue(result.nanoseconds, "ns/op")}
	if result.work > 0 {
		values = append(values, newValue(result.work/result.nanoseconds*1e9, cmp.Or(result.unit, "B/s")))
	}
	return p.sample(namePrefix+name, &resultLine{iterations: "1", values: values})
}

// collectiveWork returns the bytes that the rate of one of Transfer's collectives
// counts, given those for each peer. It is 0 if the ranks are not known.
func collectiveWork(call string, bytes int, j job) float64 {
	if call == "bcast" {
		return float64(bytes)
	}
	return float64(bytes) * float64(max(j.ranks-1, 0))
}

func isReduction(call string) bool {
	return call == "allreduce" || call == "reduce" || call == "reducescatter"
}

// An elementType is a value of the axis type, and its bytes.
type elementType struct {
	name string
	size int
}

// wholeNumber reads a size or a count of a log.
func wholeNumber(word string) (int, bool) {
	n, err := strconv.ParseUint(word, 10, 52)
	return int(n), err == nil
}

// logFigure reads a time or a rate of a log.
func logFigure(word string) (float64, bool) {
	x, err := strconv.ParseFloat(word, 64)
	return x, err == nil && (x == 0 || positive(x))
}

func damagedRow(program string) error {
	return fmt.Errorf("damaged row of %s (want a number under each heading, with a point for decimals, and no other output in the line); mend or delete it", program)
}
