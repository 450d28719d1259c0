package worker

import (
	"time"

	"github.com/hpcbench/hpcbench/bench"
)

// A GPU that has been idle runs at its boost clock, until its power controller steps in.
// The code in this file times a compute-bound case after that, and reads the GPU's sensors.

// sustainedLength returns how long the GPU is kept at work for a sample of some length.
// The first half of that time does not count.
func sustainedLength(sample time.Duration) time.Duration {
	return min(40*sample, 2*max(sample, time.Second))
}

// sustain takes a sample with no pause between its batches. The batch that is verified
// follows a reset, and so a pause, and does not count.
func (s *sampler) sustain() {
	length := s.length
	s.length = sustainedLength(length)
	s.fill()
	s.sense()
	s.length = length
	s.times = s.times[len(s.times)/2:]
	s.ownTimes = s.ownTimes[len(s.ownTimes)/2:]
	s.batch(true)
}

// sense reads the sensors of the ranks' GPUs, which have just ended a timed batch.
func (s *sampler) sense() {
	if s.env.Device != nil {
		s.reading = reduce(s.Rank, s.env.Device.Read(), bench.Reading.Worse)
	}
}
