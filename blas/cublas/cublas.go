// Package cublas binds the gemm of cuBLAS, of CUDA 12 or 13, at run time.
//
// [Open] makes a [Handle] for a [gpu.Device]. A handle is costly, and serves any
// number of products. cuBLAS is column-major; a [blas.Spec] may have either order.
// With the device d open, and a, b and c from [gpu.Upload]:
//
//	handle, err := cublas.Open(d)
//	...
//	defer handle.Close()
//	spec := &blas.Spec{M: 2, N: 2, K: 3, Order: blas.RowMajor}
//	err = handle.Gemm(cublas.F32, spec, 1, a, b, 0, c)
//	...
//	err = gpu.Download(d, product, c)
package cublas

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/gpu"
	"github.com/hpcbench/hpcbench/native"
)

// A Type is that of the elements of A, B and C, and of the arithmetic.
type Type string

// The types. The last three run on tensor cores, and sum in single precision.
const (
	F32  Type = "f32" // with all 24 bits of each operand
	F64  Type = "f64"
	C64  Type = "c64"
	C128 Type = "c128"
	TF32 Type = "tf32" // stored as F32, but A and B count with 11 bits
	F16  Type = "f16"  // IEEE binary16
	BF16 Type = "bf16" // the upper half of an F32
)

// A Handle is a cublasHandle_t that works on its device's stream.
type Handle struct {
	Version  string // cuBLAS 13.1.0
	Path     string
	Creation time.Duration // what cublasCreate took

	device *gpu.Device
	handle uintptr
}

// Open loads cuBLAS and makes a handle. It returns a *[gpu.Absent] if the
// library is not installed, or is too new for the driver.
func Open(d *gpu.Device) (*Handle, error) {
	release, err := api.Load(d.Driver)
	if err != nil {
		return nil, err
	}
	h := &Handle{Version: release.Version, Path: release.Path, device: d}
	start := time.Now()
	if err := cublasCreate.Do(native.Ptr(&h.handle)); err != nil {
		return nil, fmt.Errorf("%s: %w", h.Version, err)
	}
	h.Creation = time.Since(start)
	handle := native.Int(h.handle)
	err = errors.Join(cublasSetStream.Do(handle, native.Int(d.Stream)), cublasSetMathMode.Do(handle, native.Int(wideReductions)))
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// Close destroys the handle.
func (h *Handle) Close() error { return cublasDestroy.Do(native.Int(h.handle)) }

// Gemm queues C = α·op(A)·op(B) + β·C on the device's stream, by cublasGemmEx
// or, for a batch, cublasGemmStridedBatchedEx. A real type ignores the imaginary
// parts of α and β. The error wraps [errors.ErrUnsupported] if the GPU lacks the
// type, or if a size does not fit in 32 bits.
func (h *Handle) Gemm(t Type, s *blas.Spec, alpha complex128, a, b gpu.Ptr, beta complex128, c gpu.Ptr) error {
	call, err := h.Record(t, s, alpha, a, b, beta, c)
	if err != nil {
		return err
	}
	return call.Do()
}

// Record returns the call that Gemm would make, for a replay loop.
func (h *Handle) Record(t Type, s *blas.Spec, alpha complex128, a, b gpu.Ptr, beta complex128, c gpu.Ptr) (native.Call, error) {
	if err := errors.Join(h.Has(t), Fits(s)); err != nil {
		return native.Call{}, err
	}
	spec, swapped := s.In(blas.ColMajor)
	if swapped {
		a, b = b, a
	}
	f := formats[t]
	batched := spec.Batch > 1
	args := []native.Arg{
		native.Int(h.handle), native.Int(operations[spec.TransA]), native.Int(operations[spec.TransB]),
		native.Int(spec.M), native.Int(spec.N), native.Int(spec.K),
	}
	args = append(args, f.scalar(alpha))
	args = append(args, f.matrix(a, spec.A(), batched)...)
	args = append(args, f.matrix(b, spec.B(), batched)...)
	args = append(args, f.scalar(beta))
	args = append(args, f.matrix(c, spec.C(), batched)...)
	function := cublasGemmEx
	if batched {
		function = cublasGemmStridedBatchedEx
		args = append(args, native.Int(spec.Batch))
	}
	args = append(args, native.Int(f.compute), native.Int(defaultAlgorithm))
	return function.Record(args...), nil
}

// scalar passes α or β by a host pointer, in the precision of the sums, which is
// single beside 16-bit matrices. A real number is the first half of a complex one.
func (f format) scalar(z complex128) native.Arg {
	if f.compute == compute64 {
		return native.Ptr(&z)
	}
	return native.Ptr(new(complex64(z)))
}

// matrix returns the arguments that describe a matrix, or a batch of them.
func (f format) matrix(p gpu.Ptr, l blas.Layout, batched bool) []native.Arg {
	args := []native.Arg{native.Int(p), native.Int(f.data), native.Int(l.LD)}
	if batched {
		args = append(args, native.Int(l.Stride()))
	}
	return args
}

// Has says why the handle's GPU cannot multiply in a type, or returns nil.
func (h *Handle) Has(t Type) error {
	f, known := formats[t]
	has := h.device.Capability
	switch {
	case !known:
		return fmt.Errorf("cublas: unknown type %q", t)
	case has < f.capability:
		return fmt.Errorf("%w: type %s needs a GPU of sm_%d or later, and this one is sm_%d", errors.ErrUnsupported, t, f.capability, has)
	}
	return nil
}

// Fits says what is wrong with a spec, or why cuBLAS cannot take it.
func Fits(s *blas.Spec) error {
	if err := s.Check(math.MaxInt, math.MaxInt, math.MaxInt); err != nil {
		return err
	}
	if size := max(s.M, s.N, s.K, s.Batch, s.A().LD, s.B().LD, s.C().LD); size > math.MaxInt32 {
		return fmt.Errorf("%w: a dimension of %d is past 2^31-1, the limit of cuBLAS's integers", errors.ErrUnsupported, size)
	}
	return nil
}
