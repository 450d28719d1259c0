package main

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"
)

// disturb runs a noisy neighbour for each CPU until the context ends. Each
// churns through more memory than the caches hold, in bursts and pauses of
// random lengths: a steady load would slow both sides alike.
func disturb(ctx context.Context) {
	const words, stride, longest = 8 << 20, 8, 400 * time.Millisecond
	var neighbours sync.WaitGroup
	for range runtime.NumCPU() {
		neighbours.Go(func() {
			memory := make([]uint64, words)
			for ctx.Err() == nil {
				for end := time.Now().Add(rand.N(longest)); time.Now().Before(end); {
					for i := 0; i < words; i += stride {
						memory[i]++
					}
				}
				time.Sleep(rand.N(longest))
			}
		})
	}
	neighbours.Wait()
}
