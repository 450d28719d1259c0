package bench

import (
	"fmt"
	"strings"
)

// serialMark ends the kernel of a library that cannot thread. From there it
// reaches the results file, whose readers have only the library's description.
const serialMark = "serial"

// MarkSerial records that the library runs on one thread whatever it is told.
// Tables then say so beside its times.
func (i *Info) MarkSerial() {
	if i.Kernel != "" {
		i.Kernel += ", "
	}
	i.Kernel += serialMark
}

// IsSerial reports whether a kernel, or a description that ends in one, has the
// mark of [Info.MarkSerial].
func IsSerial(kernel string) bool {
	return kernel == serialMark || strings.HasSuffix(kernel, " "+serialMark)
}

// FitsSerial is for the Prepare of a serial library. It returns an *[Unfit] if
// the case would be timed under a name that spells more threads than one.
func (e *Env) FitsSerial() error {
	threads := e.c.Threads()
	if !e.Timed || threads <= 1 {
		return nil
	}
	return &Unfit{Reason: fmt.Sprintf("the library is a serial build, and cannot be timed on %d threads", threads)}
}
