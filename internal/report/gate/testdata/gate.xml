<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="hpcbench gate" tests="9" failures="4" errors="0" skipped="0">
  <testsuite name="FFT" tests="3" failures="2" errors="0" skipped="0">
    <testcase name="FFT/impl=fftw/type=c128/n=1009" classname="FFT">
      <failure message="failed on the new side (error bound)">failed on the new side (error bound)</failure>
    </testcase>
    <testcase name="FFT/impl=fftw/type=c128/n=256" classname="FFT">
      <failure message="missing from the new side">missing from the new side</failure>
    </testcase>
    <testcase name="FFT/impl=fftw/type=c128/n=512" classname="FFT"></testcase>
  </testsuite>
  <testsuite name="Gemm" tests="3" failures="1" errors="0" skipped="0">
    <testcase name="Gemm/impl=blas/type=f32/n=16" classname="Gemm"></testcase>
    <testcase name="Gemm/impl=blas/type=f64/n=1024" classname="Gemm">
      <failure message="regression at +11.70% (threshold 5%); p = 0.00016">regression at +11.70% (threshold 5%); p = 0.00016</failure>
    </testcase>
    <testcase name="Gemm/impl=blas/type=f64/n=16" classname="Gemm"></testcase>
  </testsuite>
  <testsuite name="Parse" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="Parse/&lt;b&gt;|_x_-8" classname="Parse"></testcase>
  </testsuite>
  <testsuite name="Reduce" tests="1" failures="1" errors="0" skipped="0">
    <testcase name="Reduce/impl=mpi/call=allreduce/op=minpositive/type=f64/n=2/callback=go/ranks=2" classname="Reduce">
      <failure message="undecided at +11.66% (threshold 5%); p = 0.1 is above 0.017; about 18 samples a side (--count) would decide it">undecided at +11.66% (threshold 5%); p = 0.1 is above 0.017; about 18 samples a side (--count) would decide it</failure>
    </testcase>
  </testsuite>
  <testsuite name="Sort" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="Sort/impl=go/type=u32/n=1024" classname="Sort"></testcase>
  </testsuite>
</testsuites>
