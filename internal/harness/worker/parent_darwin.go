package worker

import "syscall"

// dieWithParent is left to the end of standard input on macOS.
func dieWithParent() {}

// Attributes gives a child a process group of its own, out of reach of Ctrl-C.
func Attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
