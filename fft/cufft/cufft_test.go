package cufft_test

import (
	"errors"
	"testing"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/fft/cufft"
	"github.com/hpcbench/hpcbench/gpu"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

// transform replaces x by its forward transform.
func transform(d *gpu.Device, x []complex64) (err error) {
	library, err := cufft.Open(d)
	if err != nil {
		return err
	}
	plan, err := library.Plan(fft.Spec{Shape: []int{len(x)}}, cufft.Single)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, plan.Close()) }()
	data, err := gpu.Upload(d, x)
	if err != nil {
		return err
	}
	return errors.Join(plan.Execute(data, data), gpu.Download(d, x, data), d.Free(data))
}

func TestATransformOnTheStandIn(t *testing.T) {
	d := cudatest.Open(t)
	x := []complex64{1, 2, 3, 4}
	if err := transform(d, x); err != nil || x[0] != 10 || x[1] != -2+2i {
		t.Errorf("got %v, %v", x, err)
	}
	if err := transform(d, nil); err == nil {
		t.Error("a transform of no elements got a plan")
	}
	t.Setenv("STANDIN_FAULT", "status@4")
	if err := transform(d, x); err == nil || err.Error() != "cufftMakePlanMany64 returned CUFFT_INVALID_SIZE (8)" {
		t.Errorf("got %v", err)
	}
}
