//go:build !cgo

package operators

import "github.com/hpcbench/hpcbench/native"

// UserFunction returns 0: this build holds no C.
func UserFunction(_, _ string) native.Symbol { return 0 }
