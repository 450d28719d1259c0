//go:build !(cgo && linux && (amd64 || arm64))

package rdma

// AnnounceUnmap does nothing, since this build loads no library to tell.
func AnnounceUnmap(_, _ uintptr) {}
