package device

import (
	"bytes"
	"sync/atomic"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
)

// The driver copies pageable memory through a pinned buffer on one CPU, at a
// fraction of the bus's rate, and a run moves tens of gigabytes outside its
// timings. So from this size all CPUs fill or drain one half of the device's
// staging memory while the other half crosses the bus.
const leastStaged = 4 << 20

// upload queues a copy to the device. The host's memory must keep its contents
// until the stream is idle.
func upload(d *cuda.Device, to cuda.Ptr, from []byte) error {
	if len(from) < leastStaged {
		return d.Upload(to, from).Do()
	}
	if uniform(from) { // Poison is uniform, and the device fills faster than the bus copies.
		return d.Fill(to, from[0], len(from)).Do()
	}
	return inPieces(d, from, func(at int, piece, half []byte) error {
		bench.Copy(half, piece)
		if err := d.Do(); err != nil { // This waits until the other half is free.
			return err
		}
		return d.Upload(to+cuda.Ptr(at), half).Do()
	})
}

// uniform reports whether each byte equals the next.
func uniform(data []byte) bool {
	var differs atomic.Bool
	bench.Split(len(data)-1, leastStaged/4, func(lo, hi int) {
		if !bytes.Equal(data[lo:hi], data[lo+1:hi+1]) {
			differs.Store(true)
		}
	})
	return !differs.Load()
}

// download copies from the device. The copy is whole once the stream is idle.
func download(d *cuda.Device, to []byte, from cuda.Ptr) error {
	if len(to) < leastStaged {
		return d.Download(to, from).Do()
	}
	var pendingPiece, pendingHalf []byte // what has arrived, and is yet to be copied out
	err := inPieces(d, to, func(at int, piece, half []byte) error {
		if err := d.Download(half, from+cuda.Ptr(at)).Do(); err != nil {
			return err
		}
		bench.Copy(pendingPiece, pendingHalf)
		pendingPiece, pendingHalf = piece, half
		return d.Do()
	})
	bench.Copy(pendingPiece, pendingHalf)
	return err
}

// inPieces calls move on each piece of host memory, with its offset and with one
// half of the staging memory. The halves take turns. It leaves the stream idle.
func inPieces(d *cuda.Device, host []byte, move func(at int, piece, half []byte) error) error {
	staging, err := d.Staging()
	if err != nil {
		return err
	}
	size := len(staging) / 2
	for at := 0; at < len(host); at += size {
		piece := host[at:min(at+size, len(host))]
		if err := move(at, piece, staging[at%len(staging):][:len(piece)]); err != nil {
			return err
		}
	}
	return d.Do()
}
