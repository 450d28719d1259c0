//go:build !(cgo && linux && (amd64 || arm64))

package callback

func entry(int) uintptr { panic("callback: this build holds no C") }
