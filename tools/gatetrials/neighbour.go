package main

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"
)

// disturb runs a noisy neighbour for each CPU until the context ends.
func disturb(ctx context.Context) {
	var neighbours sync.WaitGroup
	for range runtime.NumCPU() {
		neighbours.Go(func() { churn(ctx) })
	}
	neighbours.Wait()
}

// churn writes to more memory than the caches hold, in bursts and pauses of random
// lengths. A steady load would slow both sides alike.
func churn(ctx context.Context) {
	const (
		words        = 8 << 20
		wordsPerLine = 8
		longest      = 400 * time.Millisecond
	)
	memory := make([]uint64, words)
	for ctx.Err() == nil {
		end := time.Now().Add(rand.N(longest))
		for time.Now().Before(end) {
			for i := 0; i < words; i += wordsPerLine {
				memory[i]++
			}
		}
		time.Sleep(rand.N(longest))
	}
}
