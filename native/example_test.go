//go:build cgo && linux && (amd64 || arm64)

package native_test

import (
	"fmt"
	"log"

	"github.com/hpcbench/hpcbench/native"
)

func Example() {
	libc, err := native.Open("", native.Local, "libc.so.6")
	if err != nil {
		log.Fatal(err)
	}
	var strlen, memcpy native.Symbol
	if err := libc.Bind(map[string]*native.Symbol{"strlen": &strlen, "memcpy": &memcpy}); err != nil {
		log.Fatal(err)
	}

	// A call that is made at once returns the function's result.
	fmt.Println(strlen.Call(native.String("hello")))

	// A recorded call is replayed and timed in C.
	src := []int32{1, 2, 3}
	dst := make([]int32, len(src))
	call := memcpy.Record(native.Slice(dst), native.Slice(src), native.Int(4*len(src)))
	elapsed, err := native.Repeat(call).Run(100_000)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dst, elapsed > 0)
	// Output:
	// 5
	// [1 2 3] true
}
