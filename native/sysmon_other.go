//go:build !linux

package native

func restrainSysmon() {}
func releaseSysmon()  {}
