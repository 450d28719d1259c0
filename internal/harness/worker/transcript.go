package worker

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A transcript keeps the telling lines of what libraries and launchers print.
type transcript struct {
	mu          sync.Mutex
	echo        io.Writer
	first, last []string
	// causes are the latest distinct lines that may give the cause of a death.
	// They come before the stacks of all the ranks, which can be of any length.
	causes []string
}

var (
	// stackLine matches the stacks, registers and memory that a process prints as
	// it crashes, and the rules that launchers draw.
	stackLine = regexp.MustCompile(strings.Join([]string{
		`^(\t|goroutine \d|created by |PC=|runtime stack:|stack: frame=|runtime: g \d|\w{2,6} +0x[0-9a-f]+$|\S+\(.*\)$)`, // Go
		`^[0-9a-f]{16}: |^ +7 6 5 4 `,           // Go, for a stack that it cannot read
		`\[0x[0-9a-f]+\]$`,                      // glibc's backtrace_symbols, as Open MPI and MPICH use it
		`^ *#?\d+ +(0x[0-9a-f]+ |\S+\(.*\) \[)`, // UCX, gdb and gfortran
		`^[-=* ]*$`,
	}, "|"))
	// causeLine matches an assertion, or a fatal message of a library or of the C library.
	causeLine = regexp.MustCompile(`(?i)assert|fatal|panic|terminate called|what\(\)|corrupt|invalid|illegal|smashing|double free|` +
		`out of memory|cannot allocate|failed:|failure|error[: ]`)
	// boilerplate matches what Open MPI's handler and the launchers say of any death.
	boilerplate = regexp.MustCompile(`\*\*\* End of error message|^srun: error: .*: tasks? \d|BAD TERMINATION`)
)

// UnboundNotice is how a Slurm that binds no task answers the request to bind none.
const UnboundNotice = "srun: cluster configuration lacks support for cpu binding"

func (n *transcript) add(line string) {
	const kept, keptCauses, width = 200, 4, 300
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.echo != nil {
		fmt.Fprintln(n.echo, line)
	}
	asserts := strings.Contains(strings.ToLower(line), "assertion")
	if stackLine.MatchString(line) && !asserts || line == UnboundNotice {
		return
	}
	line = strings.ToValidUTF8(line[:min(len(line), width)], "?")
	if len(n.first) < kept {
		n.first = append(n.first, line)
	}
	n.last = append(n.last[max(0, len(n.last)-kept):], line)
	if !causeLine.MatchString(line) || boilerplate.MatchString(line) || slices.Contains(n.causes, line) {
		return
	}
	// The first causes name the cause, and the later ones its consequences.
	if len(n.causes) == keptCauses {
		n.causes = slices.Delete(n.causes, keptCauses/2, keptCauses/2+1)
	}
	n.causes = append(n.causes, line)
}

// summary returns the lines that explain a death: the causes, and the last lines.
func (n *transcript) summary() []string {
	const most = 10
	n.mu.Lock()
	defer n.mu.Unlock()
	last := slices.Compact(slices.Clone(n.last))
	last = last[max(0, len(last)-most):]
	earlier := slices.DeleteFunc(slices.Clone(n.causes), func(line string) bool { return slices.Contains(last, line) })
	return append(earlier, last...)
}

// text returns all that is kept of the end of the output.
func (n *transcript) text() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(slices.Concat(n.causes, n.last), "\n")
}

func indented(lines []string) string {
	return strings.Join(append([]string{""}, lines...), "\n  ")
}
