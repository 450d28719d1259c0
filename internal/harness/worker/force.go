package worker

import (
	"fmt"
	"os"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// applySettings puts variables, each as NAME=value, in the environment that a library will read.
func applySettings(settings []string) error {
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// survey adds the library's algorithms to the hello.
func (r *Rank) survey() (err error) {
	if forcer, ok := r.library.(bench.Forcer); ok {
		r.hello.Algorithms, err = forcer.Algorithms()
	}
	return err
}

// executeForced is execute with the task's controls in force, if it has any.
func (r *Rank) executeForced(o order, announce func(string)) Reply {
	if o.Task.Controls == nil {
		return r.execute(o, announce)
	}
	r.watchdog.enter(preparing)
	group := r.group
	forced, restore, err := r.library.(bench.Forcer).Force(group, o.Task.Controls)
	if err != nil {
		err = &bench.Obstacle{Err: fmt.Errorf("forcing the algorithm: %w", err)}
	}
	reply := Reply{Verdict: r.agree(err)}
	if reply.Status == Pass {
		r.group = forced
		reply = r.execute(o, announce)
		r.group = group
	}
	if err != nil {
		return reply
	}
	r.watchdog.enter(releasing)
	if err := restore(); err != nil {
		r.giveUp(Verdict{Status: Error, Property: obstacleProperty, Detail: "restoring the library's choice of an algorithm: " + err.Error()})
	}
	return reply
}
