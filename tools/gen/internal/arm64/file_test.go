package arm64

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
)

// written returns the assembly of a function.
func written(t *testing.T, body func(f *amd64.File)) (string, error) {
	t.Helper()
	f := amd64.NewFile("test")
	f.Begin("kernel", attr.NOSPLIT, "func()")
	body(f)
	f.Leave()
	path := filepath.Join(t.TempDir(), "kernel.s")
	if _, err := Write(f, path); err != nil {
		return "", err
	}
	code, err := os.ReadFile(path)
	return string(code), err
}

func TestWhatWouldChangeItsMeaningIsRefused(t *testing.T) {
	nothing := func(f *amd64.File) func() { return func() { f.INCQ(reg.RDX) } }
	for want, body := range map[string]func(f *amd64.File){
		"VSQRTPS X0, X1: tools/gen/internal/arm64 does not know": func(f *amd64.File) { f.VSQRTPS(reg.X0, reg.X1) },
		"Y1 must be one of the first 30 registers of 16 bytes":   func(f *amd64.File) { f.VADDPS(reg.Y1, reg.Y1, reg.Y1) },
		"X30 must be one of the first 30":                        func(f *amd64.File) { f.VADDPS(reg.X0, reg.X0, reg.X30) },
		"no AArch64 form of JCS": func(f *amd64.File) {
			f.CMPQ(reg.RAX, reg.RBX)
			f.Unless(f.JCS, nothing(f))
		},
		"its flags must come from a sum or a comparison": func(f *amd64.File) {
			f.SHRQ(operand.U8(1), reg.RAX)
			f.Unless(f.JZ, nothing(f))
		},
	} {
		if _, err := written(t, body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}

func TestABroadcastBecomesALaneOnlyIfProductsAloneReadIt(t *testing.T) {
	for want, rest := range map[string]func(f *amd64.File){
		"fmul v2.4s, v1.4s, v0.s[0]": func(*amd64.File) {},
		"fmul v2.4s, v1.4s, v0.4s":   func(f *amd64.File) { f.VMOVUPS(reg.X0, amd64.At(reg.RBX)) },
	} {
		code, err := written(t, func(f *amd64.File) {
			f.VBROADCASTSS(amd64.At(reg.RAX), reg.X0)
			f.VMULPS(reg.X0, reg.X1, reg.X2)
			rest(f)
		})
		if err != nil || !strings.Contains(code, want) {
			t.Errorf("got the error %v, and no %q in:\n%s", err, want, code)
		}
	}
}
