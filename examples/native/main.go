// Command native is hpcbench with one more implementation, in C: the memcpy of
// libc, or of the library that --libc names, as the Vector suite's copy.
//
//	go run ./examples/native run --suite vector --impl libc,go --set op=copy
//	go run ./examples/native check --suite vector --impl libc
package main

import (
	"errors"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/cli"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/replay"
	"github.com/hpcbench/hpcbench/suites/vector"
)

func main() {
	mine := &bench.Implementation{Name: "libc", Doc: "the C library's memcpy", PathFlag: true, Open: open}
	var calls replay.Recorder[*libc]
	cli.Main(calls.Adapter(vector.Operation(mine, "copy", func(x vector.Operands[uint32]) {
		calls.Call(calls.Library().memcpy, native.Slice(x.Out), native.Slice(x.In), native.Int(4*len(x.In)))
	})))
}

// libc is the loaded library.
type libc struct {
	path   string
	memcpy native.Symbol
}

func (l *libc) Info() bench.Info { return bench.Info{Version: "libc", Path: l.path} }

func (*libc) Close() error { return nil }

// open runs in each worker process.
func open(config bench.Config) (bench.Library, error) {
	file, err := native.Open(config.Path, native.Local, "libc.so.6")
	if errors.Is(err, native.ErrNotFound) {
		return nil, &bench.Missing{Reason: err.Error(), Fix: "give --libc PATH"}
	}
	if err != nil {
		return nil, err
	}
	l := &libc{path: file.Path()}
	return l, file.Bind(map[string]*native.Symbol{"memcpy": &l.memcpy})
}
