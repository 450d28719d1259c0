//go:build !(cgo && linux && (amd64 || arm64))

package destructors

import "github.com/hpcbench/hpcbench/native"

// Run does nothing, since this build loads no library.
func Run(native.Symbol) {}
