package accept

import (
	"context"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// sample is longer than that of run, since there are few cases.
func (r *run) sample() time.Duration {
	return bench.Pick(r.Selection.Preset, 15*time.Millisecond, 50*time.Millisecond, 200*time.Millisecond)
}

func (r *run) timeHosts(ctx context.Context) error {
	if len(r.evidence.Figures) == 0 {
		return nil
	}
	r.progress.announce("timing each host")
	survey := judge.NewSurvey(r.Selection.Preset)
	survey.Measure = func(due []judge.Due) error { return r.roundOnHosts(ctx, due) }
	// Half of the time is kept for the stages that follow.
	survey.HasTime = func() bool { return r.timeLeft() > r.budget()/2 }
	return survey.Run(r.evidence.Figures)
}

// roundOnHosts has all hosts take their samples at the same time.
func (r *run) roundOnHosts(ctx context.Context, due []judge.Due) error {
	byHost := map[string][]judge.Due{}
	for _, d := range due {
		byHost[d.Host] = append(byHost[d.Host], d)
		d.Stopped = true // until its sample comes
	}
	request := func(host string) *agent.Request {
		if byHost[host] == nil {
			return nil
		}
		round := &agent.Round{Cases: map[int][]string{}, Sample: r.sample(), Continues: true}
		for _, d := range byHost[host] {
			round.Cases[d.GPU] = append(round.Cases[d.GPU], d.Case)
			round.Continues = round.Continues && len(d.Samples) > 0
		}
		return &agent.Request{Round: round}
	}
	r.fleet.Ask(ctx, r.patience(), request, func(host string, m agent.Message) {
		r.hosts[host].Checked = append(r.hosts[host].Checked, m.Checked...)
		addSamples(byHost[host], m.Timings)
	})
	if ctx.Err() != nil { // The round has ended for no fault of the hosts, which keep their samples.
		for _, d := range due {
			d.Stopped = false
		}
	}
	return context.Cause(ctx)
}

func addSamples(due []judge.Due, timings []agent.Timing) {
	for _, d := range due {
		for _, t := range timings {
			if t.Case == d.Case && t.GPU == d.GPU {
				d.Samples = append(d.Samples, t.Sample)
				d.Stopped = false
			}
		}
	}
}

// timeJob times the collectives on the whole job, and the MPI cases that state their ranks.
func (r *run) timeJob(ctx context.Context) error {
	subjects := slices.DeleteFunc(slices.Clone(r.jobSubjects), func(s subject) bool { return s.venue == onEachLink })
	if len(subjects) == 0 {
		return nil
	}
	r.progress.announce("timing the whole job")
	var figures []*judge.Figure
	var checked []agent.Checked
	stands := r.onJob(ctx, r.evidence.Hosts, func(ctx context.Context) { figures, checked = r.surveyJob(ctx, subjects) })
	if stands {
		r.evidence.JobFigures = figures
		r.evidence.JobChecked = append(r.evidence.JobChecked, checked...)
	}
	return nil
}

func (r *run) surveyJob(ctx context.Context, subjects []subject) (figures []*judge.Figure, checked []agent.Checked) {
	var targets []*sweep.Target
	for _, s := range subjects {
		if s.venue == onWholeJob {
			s.item.Case = placed(s.item, r.Harness.Machine.Job())
		}
		f := s.figure()
		f.Timings = []*judge.Timing{{Unit: judge.WholeJob}}
		figures = append(figures, f)
		if !slices.Contains(targets, s.item.Target) {
			targets = append(targets, s.item.Target)
		}
	}
	// The rounds are few, since each starts the job anew. The job has no peers, so one look at a missed limit is enough.
	survey := judge.Survey{Rounds: bench.Pick(r.Selection.Preset, 1, 3, 6), MostLooks: 1}
	survey.Measure = func(due []judge.Due) error {
		var names []string
		for _, d := range due {
			names = append(names, d.Case)
			d.Stopped = true // until its sample comes
		}
		schedule := harness.Schedule{Rounds: 1, Sample: r.sample(), Continues: len(due[0].Samples) > 0}
		m := agent.Measure(ctx, r.Harness, targets, names, schedule)
		checked = append(checked, m.Checked...)
		addSamples(due, m.Timings)
		return context.Cause(ctx)
	}
	_ = survey.Run(figures) // Its only error is the context's, which the caller sees too.
	return figures, checked
}
