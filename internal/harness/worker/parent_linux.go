package worker

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// dieWithParent has the kernel end this process when its launcher or its
// coordinator ends, even by SIGKILL.
func dieWithParent() { _ = unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0) }

// Attributes gives a child a process group of its own, out of reach of Ctrl-C,
// and SIGTERM when this process ends, on which a launcher ends its ranks.
func Attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
