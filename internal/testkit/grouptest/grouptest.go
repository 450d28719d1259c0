// Package grouptest plays the ranks of a job with goroutines, so that tests can
// reach thousands of ranks without MPI.
package grouptest

import (
	"bytes"
	"sync"

	"github.com/hpcbench/hpcbench/bench"
)

// Traffic counts what one rank has sent and received.
type Traffic struct{ Messages, Bytes int }

// Run calls f on each rank of a new group, all at once, and returns the traffic of each.
func Run(size int, f func(bench.Group)) []Traffic {
	j := &job{links: map[link]chan []byte{}, traffic: make([]Traffic, size)}
	var ranks sync.WaitGroup
	for rank := range size {
		ranks.Go(func() { f(member{j, rank}) })
	}
	ranks.Wait()
	return j.traffic
}

type link struct{ from, to int }

type job struct {
	mutex   sync.Mutex
	links   map[link]chan []byte
	traffic []Traffic
}

// channel returns that of a link. It has no buffer, since a send of MPI may wait too.
func (j *job) channel(l link) chan []byte {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.links[l] == nil {
		j.links[l] = make(chan []byte)
	}
	return j.links[l]
}

type member struct {
	*job
	rank int
}

func (m member) Rank() int { return m.rank }

func (m member) Size() int { return len(m.traffic) }

func (m member) Send(to int, message []byte) error {
	m.count(message)
	m.channel(link{m.rank, to}) <- bytes.Clone(message)
	return nil
}

func (m member) Receive(from int) ([]byte, error) {
	message := <-m.channel(link{from, m.rank})
	m.count(message)
	return message, nil
}

func (m member) Align() error { return bench.Barrier(m) }

func (m member) count(message []byte) {
	m.traffic[m.rank].Messages++
	m.traffic[m.rank].Bytes += len(message)
}
