package worker

import (
	"sync"
	"time"
)

// An alarm is a timer that does not count the time for which its process is
// suspended. It waits in steps, so a suspension uses up one step, however long
// it lasts.
type alarm struct {
	ring func()

	mu    sync.Mutex
	timer *time.Timer // of the present step; nil while the alarm is off
}

const alarmSteps = 16

// newAlarm returns an alarm that is off, and the channel on which it rings.
func newAlarm() (*alarm, <-chan struct{}) {
	rings := make(chan struct{}, 1)
	return &alarm{ring: func() {
		select {
		case rings <- struct{}{}:
		default:
		}
	}}, rings
}

// set has the alarm ring after a time, in place of any earlier setting.
func (a *alarm) set(limit time.Duration) {
	a.stop()
	a.mu.Lock()
	defer a.mu.Unlock()
	step := limit / alarmSteps
	left := alarmSteps
	var timer *time.Timer
	timer = time.AfterFunc(step, func() {
		a.mu.Lock()
		current := a.timer == timer
		left--
		due := current && left == 0
		if current && !due {
			timer.Reset(step)
		}
		a.mu.Unlock()
		if due {
			a.ring()
		}
	})
	a.timer = timer
}

func (a *alarm) stop() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.timer != nil {
		a.timer.Stop()
		a.timer = nil
	}
}
